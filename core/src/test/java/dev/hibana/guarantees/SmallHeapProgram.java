package dev.hibana.guarantees;

import dev.hibana.Hibana;
import dev.hibana.HibanaException;
import dev.hibana.Joined;
import dev.hibana.Pair;
import dev.hibana.PairRdd;
import dev.hibana.Rdd;
import dev.hibana.StorageLevel;
import java.nio.file.Path;
import java.util.List;

/** Runs in a JVM of its own: works on more data than its heap holds, and prints each step that came out right. */
final class SmallHeapProgram {
    private static final int ROW_BYTES = 100;

    private SmallHeapProgram() {}

    /** Takes a cluster, a scratch folder, and then {@code hold} or else a number of bytes and of one key's values. */
    public static void main(String[] args) throws InterruptedException {
        try (Hibana hibana = Hibana.builder()
                .cluster(args[0])
                .scratchFolder(Path.of(args[1]))
                .open()) {
            if (args[2].equals("hold")) {
                holdScratchFiles(hibana);
            } else {
                workOnManyKeys(hibana, Long.parseLong(args[2]) / ROW_BYTES);
                workOnOneKey(hibana, Long.parseLong(args[3]));
                workOnLargeRows(hibana);
                collectTooMuch(hibana);
            }
        }
    }

    private static void holdScratchFiles(Hibana hibana) throws InterruptedException {
        Rdd<Long> kept = hibana.range(0, 100_000).persist(StorageLevel.DISK);
        report("holding", kept.count() == 100_000);
        Thread.sleep(120_000);
        report("held", kept.count() == 100_000);
    }

    private static void workOnManyKeys(Hibana hibana, long count) {
        String padding = "x".repeat(ROW_BYTES - 20);
        // An odd multiplier shuffles the longs, so all keys differ.
        PairRdd<Long, String> rows =
                hibana.range(0, count).mapToPair(n -> Pair.of(n * 0x9E3779B97F4A7C15L, padding + n));

        long[] seen = {0, Long.MIN_VALUE};
        rows.sortByKey().keys().stream().forEach(key -> {
            seen[0] += key >= seen[1] ? 1 : 0;
            seen[1] = key;
        });
        report("sort", seen[0] == count);
        report("reduce", rows.reduceByKey(String::concat).count() == count);
        report("distinct", rows.values().distinct().count() == count);
        report(
                "join",
                rows.join(rows.mapValues(String::length))
                                .values()
                                .filter(both -> both.left().length() == both.right())
                                .count()
                        == count);
        for (StorageLevel level : List.of(StorageLevel.ENCODED, StorageLevel.OBJECTS)) {
            report("cache", rows.persist(level).count() + rows.count() == 2 * count);
            rows.unpersist();
        }
    }

    private static void workOnOneKey(Hibana hibana, long count) {
        PairRdd<String, Long> hot = hibana.range(0, count).keyBy(n -> "hot");
        long sum = count * (count - 1) / 2;

        report("group", hot.groupByKey().values().flatMap(values -> values).reduce(Long::sum) == sum);
        report(
                "expand",
                hot.groupByKey()
                                .values()
                                .<Long>mapMulti(Iterable::forEach)
                                .mapPartitions(all -> all)
                                .reduce(Long::sum)
                        == sum);
        report(
                "hot join",
                hot.join(hibana.range(0, 1).keyBy(n -> "hot"))
                                .values()
                                .map(Joined::left)
                                .reduce(Long::sum)
                        == sum);
    }

    /** Each takes a sixteenth of the heap. */
    private static void workOnLargeRows(Hibana hibana) {
        int length = 16 << 20;
        PairRdd<Long, String> rows = hibana.range(0, 12, 2).mapToPair(n -> Pair.of(n % 6, "x".repeat(length)));

        report("large sort", rows.sortByKey().values().map(String::length).reduce(Integer::sum) == 12 * length);
        report("large reduce", rows.reduceByKey((first, last) -> last, 2).count() == 6);
        report("large cache", rows.cache().count() + rows.count() == 24);
        rows.unpersist();
    }

    private static void collectTooMuch(Hibana hibana) {
        try {
            report(
                    "collect",
                    hibana.range(0, Long.MAX_VALUE, 1000)
                            .map(n -> new byte[1000])
                            .collect()
                            .isEmpty());
        } catch (HibanaException e) {
            report("refused", e.getMessage().contains("stream()"));
        }
        report("goes on", hibana.range(0, 10).count() == 10);
    }

    private static void report(String step, boolean right) {
        System.out.println(right ? step : step + " is wrong");
    }
}
