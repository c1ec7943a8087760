package dev.hibana.benchmarks.soak;

import dev.hibana.Broadcast;
import dev.hibana.Counter;
import dev.hibana.Hibana;
import dev.hibana.Pair;
import dev.hibana.PairRdd;
import dev.hibana.Partitioner;
import dev.hibana.Rdd;
import dev.hibana.SaveOptions;
import dev.hibana.StorageLevel;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Jobs on fresh data, each compared with the same sum in plain Java. */
final class JobTraffic implements Traffic {
    private static final int PARTITIONS = 8;
    private static final int CUSTOMERS = 20_000;

    record Order(int customer, long amount) {
        static Order of(long seed, long number) {
            // One customer has a tenth of the orders.
            return new Order(number % 10 == 0 ? 0 : Noise.below(CUSTOMERS, seed, number), number);
        }
    }

    private final Hibana hibana;
    private final String output;
    private final SplittableRandom random;
    private final PairRdd<Integer, String> cachedNames;

    JobTraffic(Hibana hibana, String output, SplittableRandom random) {
        this.hibana = hibana;
        this.output = output;
        this.random = random;
        this.cachedNames = hibana.range(0, CUSTOMERS, PARTITIONS)
                .mapToPair(number -> Pair.of(number.intValue(), nameOf(number.intValue())))
                .partitionBy(Partitioner.hash(PARTITIONS))
                .cache();
    }

    @Override
    public String step() {
        long seed = random.nextLong();
        int rows = random.nextInt(20_000, 200_000);
        return switch (random.nextInt(4)) {
            case 0 -> join(seed, rows);
            case 1 -> sort(seed, rows);
            case 2 -> group(seed, rows);
            default -> save(seed, rows / 4);
        };
    }

    @Override
    public void audit() {
        Check.same(
                cachedNames
                        .filter(name -> name.value().equals(nameOf(name.key())))
                        .count(),
                (long) CUSTOMERS,
                "The cached names");
    }

    private String join(long seed, int rows) {
        Counter seen = hibana.counter("orders");
        Broadcast<List<Long>> prices = hibana.broadcast(LongStream.range(0, CUSTOMERS)
                .map(customer -> Noise.at(seed, customer))
                .boxed()
                .toList());
        Map<String, Long> totals = orders(seed, rows)
                .mapToPair(order -> {
                    seen.increment();
                    return Pair.of(
                            order.customer(), order.amount() * prices.value().get(order.customer()));
                })
                .join(cachedNames)
                .mapToPair(
                        joined -> Pair.of(joined.value().right(), joined.value().left()))
                .reduceByKey(Long::sum)
                .collectAsMap();
        Check.same(
                totals,
                plainOrders(seed, rows)
                        .collect(Collectors.toMap(
                                order -> nameOf(order.customer()),
                                order -> order.amount() * Noise.at(seed, order.customer()),
                                Long::sum)),
                "A join's totals");
        Check.same(seen.value(), (long) rows, "A counter");
        return "joins";
    }

    /** The rows are wide enough to go to disk. */
    private String sort(long seed, int rows) {
        Rdd<Order> sorted = orders(seed, rows)
                .mapToPair(order -> Pair.of(order, new byte[400]))
                .sortBy(wide -> wide.key().customer())
                .map(Pair::key);
        try (Stream<Order> streamed = sorted.stream()) {
            Check.same(
                    streamed.toList(),
                    plainOrders(seed, rows)
                            .sorted(Comparator.comparingInt(Order::customer))
                            .toList(),
                    "A stable sort");
        }
        return "sorts";
    }

    private String group(long seed, int rows) {
        Rdd<Order> orders = orders(seed, rows).persist(random.nextBoolean() ? StorageLevel.DISK : StorageLevel.ENCODED);
        Check.same(orders.count(), (long) rows, "A count");
        Map<Integer, Long> digests =
                orders.groupBy(Order::customer).mapValues(JobTraffic::digest).collectAsMap();
        Check.same(
                digests,
                plainOrders(seed, rows)
                        .collect(Collectors.groupingBy(
                                Order::customer,
                                Collectors.collectingAndThen(Collectors.toList(), JobTraffic::digest))),
                "The groups");
        if (random.nextBoolean()) {
            orders.unpersist();
        }
        return "groupings of a cache";
    }

    private String save(long seed, int rows) {
        SaveOptions overwrite = SaveOptions.defaults().withOverwrite();
        orders(seed, rows).saveAsObjectFile(output + "/objects", overwrite);
        hibana.objectFile(output + "/objects", Order.class)
                .map(Order::toString)
                .saveAsTextFile(output + "/text", overwrite);
        Check.same(
                hibana.textFile(output + "/text").collect(),
                plainOrders(seed, rows).map(Order::toString).toList(),
                "Saved lines");
        return "saves";
    }

    private Rdd<Order> orders(long seed, int rows) {
        return hibana.range(0, rows, PARTITIONS).map(number -> Order.of(seed, number));
    }

    private static Stream<Order> plainOrders(long seed, int rows) {
        return LongStream.range(0, rows).mapToObj(number -> Order.of(seed, number));
    }

    private static String nameOf(int customer) {
        return "Kundé " + customer;
    }

    private static long digest(Iterable<Order> inOrder) {
        long digest = 0;
        for (Order order : inOrder) {
            digest = digest * 31 + order.amount();
        }
        return digest;
    }
}
