package dev.hibana.benchmarks.durability;

import dev.hibana.Hibana;
import dev.hibana.JobEvent;
import dev.hibana.Pair;
import dev.hibana.PairRdd;
import dev.hibana.Partitioner;
import dev.hibana.benchmarks.Jvm;
import dev.hibana.benchmarks.Workshop;
import java.io.BufferedWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Times a fresh application's first query, on a CSV file and on the dataset that another has published from it. */
public final class Sharing {
    private static final int ORDERS = 20_000_000;
    private static final int CUSTOMERS = 200_000;

    record Order(long id, long customer, LocalDate day, String product, int quantity, double price) {}

    private Sharing() {}

    public static void run(String[] unused) throws Exception {
        Path source = Workshop.once("orders-csv-" + ORDERS, folder -> {
            SplittableRandom random = new SplittableRandom(1);
            try (BufferedWriter out = Files.newBufferedWriter(folder.resolve("orders.csv"))) {
                out.write("id,customer,day,product,quantity,price\n");
                for (int id = 0; id < ORDERS; id++) {
                    out.write(id + "," + random.nextInt(CUSTOMERS) + ","
                            + LocalDate.ofEpochDay(18_000 + random.nextInt(2000))
                            + ",product-" + random.nextInt(5000) + "," + (1 + random.nextInt(9)) + ","
                            + random.nextInt(100_000) / 100.0 + "\n");
                }
            }
        });
        Path storage = Workshop.emptyFolder("published");
        Jvm jvm = Jvm.withHeap("2g")
                .withVariable("HIBANA_CLUSTER", "local")
                .withVariable("HIBANA_CHECKPOINTS", storage.toString());
        System.out.println("publishing      "
                + jvm.run(Sharing.class.getName(), source, "source", "publish").get(0));
        for (String query : List.of("scan", "join")) {
            for (String input : List.of("source", "published")) {
                System.out.printf(
                        "%s, %-10s%s%n",
                        query,
                        input,
                        jvm.run(Sharing.class.getName(), source, input, query).get(0));
            }
        }
        Workshop.delete(storage);
    }

    /** Takes the CSV's folder, which input to use, and the query. */
    public static void main(String[] arguments) {
        AtomicLong shuffled = new AtomicLong();
        long began = System.nanoTime();
        try (Hibana hibana = Hibana.builder()
                .listener(event -> {
                    if (event instanceof JobEvent.TaskEnded task && task.metrics() != null) {
                        shuffled.addAndGet(task.metrics().shuffleBytesWritten());
                    }
                })
                .open()) {
            PairRdd<Long, Order> orders = arguments[1].equals("source")
                    ? hibana.csvFile(arguments[0], Order.class).keyBy(Order::customer)
                    : hibana.dataset("orders", Long.class, Order.class);
            long answer = query(hibana, orders, arguments[2]);
            System.out.printf(
                    "%.2f s, %.1f MB shuffled, answer %d%n",
                    (System.nanoTime() - began) / 1e9, shuffled.get() / 1e6, answer);
        }
    }

    private static long query(Hibana hibana, PairRdd<Long, Order> orders, String name) {
        if (name.equals("publish")) {
            orders.partitionBy(Partitioner.hash(64)).publish("orders");
            return hibana.datasets().get(0).rows();
        }
        if (name.equals("scan")) {
            return orders.filter(order -> order.value().price() > 900).count();
        }
        PairRdd<Long, Long> discounts = hibana.range(0, CUSTOMERS / 10).mapToPair(n -> Pair.of(n * 10, n % 7));
        return orders.join(discounts)
                .map(row -> row.value().left().quantity() * row.value().right())
                .reduce(Long::sum);
    }
}
