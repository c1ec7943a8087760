package dev.hibana.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hibana.Accumulator;
import dev.hibana.Hibana;
import dev.hibana.Pair;
import dev.hibana.PairRdd;
import dev.hibana.Rdd;
import dev.hibana.StorageLevel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** R7: the same program gives the same output. */
public abstract class RepeatabilityGuarantees extends Suite {
    /** Results whose order, or whose last bits, would show any change in how they were computed. */
    private static List<Object> program(Hibana hibana, Marker failure) {
        Accumulator<Double> total = hibana.accumulator("total", () -> 0.0, Double::sum);
        PairRdd<String, Double> rows = hibana.range(0, 60_000)
                .mapToPair(n -> {
                    if (n == 31_415) {
                        failure.failOnce();
                    }
                    double value = StrictMath.sin((double) n) * StrictMath.pow(10, (double) (n % 12));
                    total.add(value);
                    return Pair.of("key " + n * n % 5003, value);
                })
                .cache();
        PairRdd<String, Double> sums = rows.reduceByKey(Double::sum);
        return List.of(
                sums.collect(),
                rows.values().reduce(Double::sum),
                rows.values().treeAggregate(() -> 0.0, Double::sum, Double::sum),
                rows.values().stats(value -> value),
                rows.repartition(5).groupByKey().mapValues(Suite::listOf).take(50),
                rows.join(sums).values().map(both -> both.left() / both.right()).reduce(Double::sum),
                rows.sortByKey().glom().map(List::size).collect(),
                rows.keys().distinct().zipWithIndex().sample(false, 0.1, 3).collect(),
                rows.takeSample(true, 20, 4),
                total.value());
    }

    @Test
    void r7ThreadsMemoryAndFaultsChangeNoResult() {
        Marker alreadyFailed = marker("none");
        alreadyFailed.set();
        List<Object> expected;
        try (Hibana oneThread = Hibana.local(1)) {
            expected = program(oneThread, alreadyFailed);
        }

        assertThat(program(hibana, marker("ample"))).isEqualTo(expected);
        try (Hibana cramped = builder().threads(5).memory(100_000).open()) {
            assertThat(program(cramped, marker("cramped"))).isEqualTo(expected);
        }
    }

    /** Rare keys make the map side empty its table and pass rows by. Computed and cached rows come in other batches. */
    @Test
    void r7ReadingFromTheCacheChangesNoResult() {
        PairRdd<Long, Double> rows = hibana.range(0, 500_000, 1)
                .filter(n -> n % 7 != 3)
                .mapToPair(n -> Pair.of(n % 100 < 3 ? n % 100 : n, StrictMath.sin((double) n)))
                .cache();

        assertThat(rows.reduceByKey(Double::sum, 1).take(3))
                .isEqualTo(rows.reduceByKey(Double::sum, 1).take(3));
    }

    /** Their repeats make a hash table's order depend on how it is filled. */
    private static List<String> words(long seed) {
        return new SplittableRandom(seed)
                .ints(30, 0, 22)
                .mapToObj(n -> "w" + n * 977)
                .toList();
    }

    private static Map<String, Integer> counts(List<String> words, Map<String, Integer> counts) {
        words.forEach(word -> counts.merge(word, 1, Integer::sum));
        return counts;
    }

    @Test
    void r7HashTablesIterateAlikeInEveryPassOverACache() {
        for (StorageLevel level : List.of(StorageLevel.ENCODED, StorageLevel.DISK)) {
            Rdd<String> printed = hibana.range(0, 200, 1)
                    .map(n -> {
                        List<String> words = words(n);
                        return Pair.of(
                                new HashSet<>(words),
                                List.of(counts(words, new HashMap<>()), counts(words, new ConcurrentHashMap<>())));
                    })
                    .persist(level)
                    .map(row -> row.key().add("more") + " " + row);

            assertThat(printed.collect()).isEqualTo(printed.collect());
        }
    }

    @Test
    void r7CachingLeavesTheOrderOfAHashSetOrMap() {
        Rdd<Object> tables =
                hibana.range(0, 200, 1).map(n -> Pair.of(new HashSet<>(words(n)), counts(words(n), new HashMap<>())));
        List<String> uncached = tables.map(Object::toString).collect();

        assertThat(tables.cache().count()).isEqualTo(200);
        assertThat(tables.map(Object::toString).collect()).isEqualTo(uncached);
    }

    @Test
    void r7SeededSamplesRepeat() {
        Rdd<Long> rows = hibana.range(0, 10_000, 5);

        for (boolean withReplacement : new boolean[] {false, true}) {
            List<Long> sample = rows.sample(withReplacement, 0.2, 1).collect();
            assertThat(sample).hasSizeBetween(1800, 2200).isSorted();
            assertThat(rows.sample(withReplacement, 0.2, 1).collect()).isEqualTo(sample);
            assertThat(rows.sample(withReplacement, 0.2, 2).collect()).isNotEqualTo(sample);
            assertThat(rows.takeSample(withReplacement, 9, 1))
                    .isEqualTo(rows.takeSample(withReplacement, 9, 1))
                    .isNotEqualTo(rows.takeSample(withReplacement, 9, 2));
        }
    }

    @Test
    void r7RandomSplitsAreDisjointAndCompleteEvenAfterAShuffle() {
        List<Rdd<Long>> parts = hibana.range(0, 10_000, 5).distinct().randomSplit(new double[] {7, 0, 3}, 1);

        assertThat(parts.get(0).count()).isBetween(6800L, 7200L);
        assertThat(parts.get(1).count()).isZero();
        assertThat(hibana.union(parts).collect().stream().sorted().toList()).isEqualTo(numbers(0, 10_000));
    }
}
