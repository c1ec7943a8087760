package dev.hibana.benchmarks.durability;

import dev.hibana.Hibana;
import dev.hibana.JobEvent;
import dev.hibana.Pair;
import dev.hibana.PairRdd;
import dev.hibana.Partitioner;
import dev.hibana.Rdd;
import dev.hibana.benchmarks.Jvm;
import dev.hibana.benchmarks.Workshop;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.StreamSupport;

/** The program that is disturbed: a hundred iterations of PageRank, each ending in an action. */
public final class Ranking {
    static final int ITERATIONS = 100;

    /** What happens after this many. */
    static final int TROUBLE_AFTER = 90;

    private static final int PAGES = 150_000;
    private static final int LINKS = 15_000_000;
    private static final int PARTITIONS = 6;

    enum Trouble {
        NONE,
        NODE_DIES,
        DRIVER_DIES
    }

    /** What a run printed: the seconds of each iteration, and a digest of the ranks if it got to the end. */
    record Report(List<Double> seconds, int checkpoints, String answer) {
        double secondsOf(int from, int to) {
            return seconds.subList(from, to).stream()
                    .mapToDouble(Double::doubleValue)
                    .sum();
        }
    }

    private Ranking() {}

    static Path links() throws Exception {
        return Workshop.once("links-" + PAGES + "-" + LINKS, folder -> {
            SplittableRandom random = new SplittableRandom(1);
            try (BufferedWriter out = Files.newBufferedWriter(folder.resolve("links.txt"))) {
                for (int link = 0; link < LINKS; link++) {
                    // A few pages get most of the links.
                    out.write(random.nextInt(PAGES) + " " + (int) (PAGES * Math.pow(random.nextDouble(), 3)) + "\n");
                }
            }
        });
    }

    static Report run(Jvm driver, Path folder, boolean automatic, Trouble trouble) throws Exception {
        List<String> lines = driver.run(Ranking.class.getName(), links(), automatic, trouble, folder);
        if (lines.size() < ITERATIONS) {
            return new Report(List.of(), 0, "");
        }
        return new Report(
                lines.subList(0, ITERATIONS).stream().map(Double::valueOf).toList(),
                Integer.parseInt(lines.get(ITERATIONS)),
                lines.get(ITERATIONS + 1));
    }

    /** Takes the links, whether to checkpoint, the trouble, and the folder of the cluster that is to lose a node. */
    public static void main(String[] arguments) throws IOException {
        Trouble trouble = Trouble.valueOf(arguments[2]);
        AtomicInteger checkpoints = new AtomicInteger();
        try (Hibana hibana = Hibana.builder()
                .automaticCheckpoints(Boolean.parseBoolean(arguments[1]))
                .listener(event -> {
                    if (event instanceof JobEvent.JobStarted job && job.name().startsWith("automatic checkpoint")) {
                        checkpoints.incrementAndGet();
                    }
                })
                .open()) {
            PairRdd<Long, long[]> links = linksByPage(hibana.textFile(arguments[0]));
            long pages = links.count();
            PairRdd<Long, Double> ranks = links.mapValues(targets -> 1.0 / pages);
            for (int done = 0; done < ITERATIONS; done++) {
                if (done == TROUBLE_AFTER && trouble == Trouble.NODE_DIES) {
                    ThreeNodes.killANode(Path.of(arguments[3]));
                } else if (done == TROUBLE_AFTER && trouble == Trouble.DRIVER_DIES) {
                    Runtime.getRuntime().halt(0);
                }
                long began = System.nanoTime();
                ranks = next(links, ranks, pages);
                System.out.println((System.nanoTime() - began) / 1e9);
            }
            System.out.println(checkpoints.get());
            System.out.println(Long.toHexString(ranks.map(rank -> rank.key() * Double.doubleToLongBits(rank.value()))
                    .reduce(Long::sum)));
        }
    }

    private static PairRdd<Long, long[]> linksByPage(Rdd<String> lines) {
        return lines.mapToPair(line -> {
                    int space = line.indexOf(' ');
                    return Pair.of(
                            Long.parseLong(line, 0, space, 10), Long.parseLong(line, space + 1, line.length(), 10));
                })
                .groupByKey(Partitioner.hash(PARTITIONS))
                .mapValues(targets -> StreamSupport.stream(targets.spliterator(), false)
                        .mapToLong(Long::longValue)
                        .toArray())
                .cache();
    }

    private static PairRdd<Long, Double> next(PairRdd<Long, long[]> links, PairRdd<Long, Double> ranks, long pages) {
        PairRdd<Long, Double> received = links.join(ranks)
                .flatMapToPair(page -> {
                    long[] targets = page.value().left();
                    List<Pair<Long, Double>> shares = new ArrayList<>(targets.length + 1);
                    shares.add(Pair.of(page.key(), 0.0));
                    for (long target : targets) {
                        shares.add(Pair.of(target, 0.85 * page.value().right() / targets.length));
                    }
                    return shares;
                })
                .reduceByKey(Partitioner.hash(PARTITIONS), Double::sum);
        double spread = (1 - received.values().fold(() -> 0.0, Double::sum)) / pages;
        return received.mapValues(sum -> sum + spread);
    }
}
