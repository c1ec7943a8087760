package dev.hibana.guarantees;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hibana.Broadcast;
import dev.hibana.Hibana;
import dev.hibana.HibanaException;
import dev.hibana.Joined;
import dev.hibana.Pair;
import dev.hibana.PairRdd;
import dev.hibana.Rdd;
import dev.hibana.StorageLevel;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** R3, R5 and R9: what happens to rows and captured values on their way through the engine. */
public abstract class ValueGuarantees extends Suite {
    sealed interface Shape {}

    record Circle(double radius) implements Shape {}

    record Label(String text, Shape inside) implements Shape {}

    static class Animal {
        final String name;

        Animal(String name) {
            this.name = name;
        }
    }

    static final class Dog extends Animal {
        final int[] tricks;

        Dog(String name, int... tricks) {
            super(name);
            this.tricks = tricks;
        }
    }

    record Job(String name, Thread worker) {}

    record Plan(List<Job> jobs) {}

    private static List<Object> values() {
        return Arrays.asList(
                null,
                Map.entry("key", 1),
                Arrays.asList(1, null, "three"),
                List.of(new Animal("cat"), new Dog("Rex", 1, 2)),
                "lone \ud800 surrogate",
                new Label("outer", new Label(null, new Circle(-0.0))),
                new TreeMap<>(Map.of("a", Optional.empty(), "b", Optional.of('c'))),
                new BigDecimal("1.50"),
                LocalDate.of(2024, 2, 29),
                new double[][] {{1}, {}},
                Pair.of((byte) 1, new Joined<>((short) 2, 3f)));
    }

    @Test
    void r3ValuesReturnFromAShuffleACacheAndABroadcast() {
        Rdd<Object> rows = hibana.parallelize(values(), 3);
        Broadcast<List<Object>> broadcast = hibana.broadcast(values());

        assertUnchanged(rows.sortBy(row -> 0).collect());
        assertUnchanged(rows.keyBy(row -> 0)
                .groupByKey()
                .values()
                .flatMap(group -> group)
                .collect());
        assertUnchanged(hibana.range(0, 1).flatMap(n -> broadcast.value()).collect());
        for (StorageLevel level : StorageLevel.values()) {
            Rdd<Object> kept = rows.map(row -> row).persist(level);
            assertThat(kept.count()).isEqualTo(values().size());
            assertUnchanged(kept.collect());
        }
    }

    private static void assertUnchanged(List<Object> rows) {
        assertThat(rows).usingRecursiveComparison().isEqualTo(values());
        assertThat(rows.get(1)).isEqualTo(Map.entry("key", 1));
        assertThat(((List<?>) rows.get(3)).get(1)).isInstanceOf(Dog.class);
    }

    @Test
    void r3WhatCannotBeEncodedFailsWithThePathToTheField() {
        Rdd<Plan> plans = hibana.range(0, 4).map(n -> new Plan(List.of(new Job("a", Thread.currentThread()))));

        assertThatThrownBy(plans::collect)
                .isInstanceOf(HibanaException.class)
                .hasMessageContainingAll("jobs", "worker", "Thread");
        assertThatThrownBy(() -> plans.repartition(2).count()).hasMessageContainingAll("worker", "repartition at");
        assertThatThrownBy(() -> plans.map(plan -> plan).cache().count()).hasMessageContaining("worker");
    }

    @Test
    void r5WithinAStageObjectsPassAsTheyAre() {
        Rdd<Boolean> same = hibana.range(0, 10, 2)
                .map(n -> Thread.currentThread())
                .flatMap(List::of)
                .<Thread>mapMulti((thread, emit) -> emit.accept(thread))
                .mapPartitions(threads -> threads)
                .map(thread -> thread.equals(Thread.currentThread()));

        assertThat(same.collect()).hasSize(10).containsOnly(true);
    }

    /** The numbers below 60, each in the one array that its task has. */
    private Rdd<long[]> inOneBuffer() {
        long[] buffer = new long[1];
        return hibana.range(0, 60, 3).map(n -> {
            buffer[0] = n;
            return buffer;
        });
    }

    @Test
    void r5AFunctionMayReuseItsBuffer() {
        Rdd<long[]> rows = inOneBuffer();
        List<Long> all = numbers(0, 60);

        assertThat(rows.collect()).extracting(row -> row[0]).isEqualTo(all);
        assertThat(rows.take(60)).extracting(row -> row[0]).isEqualTo(all);
        assertThat(rows.takeOrdered(60)).extracting(row -> row[0]).isEqualTo(all);
        assertThat(rows.sortBy(row -> row).collect()).extracting(row -> row[0]).isEqualTo(all);
        assertThat(rows.glom().flatMap(list -> list).collect())
                .extracting(row -> row[0])
                .isEqualTo(all);
        assertThat(rows.distinct().count()).isEqualTo(60);
        assertThat(rows.groupBy(row -> 0).values().first())
                .extracting(row -> row[0])
                .isEqualTo(all);
        assertThat(rows.cartesian(rows)
                        .filter(pair -> pair.key()[0] == pair.value()[0])
                        .count())
                .isEqualTo(60);
        assertThat(rows.reduce((a, b) -> a[0] < b[0] ? a : b)).containsExactly(0);
        assertThat(rows.cache().count()).isEqualTo(60);
        assertThat(rows.collect()).extracting(row -> row[0]).isEqualTo(all);
    }

    @Test
    void r5AnExpanderMayReuseItsBufferAtEitherPace() {
        Rdd<long[]> rows = hibana.range(0, 1).mapMulti((n, emit) -> {
            long[] buffer = new long[1];
            for (; buffer[0] < 5; buffer[0]++) {
                emit.accept(buffer);
            }
        });

        assertThat(rows.collect()).extracting(row -> row[0]).isEqualTo(numbers(0, 5));
        assertThat(rows.take(9)).extracting(row -> row[0]).isEqualTo(numbers(0, 5));
    }

    private static long[] addInto(long[] total, long[] more) {
        total[0] += more[0];
        return total;
    }

    @Test
    void r5ACombinerMayAddIntoEitherArgument() {
        for (StorageLevel level : StorageLevel.values()) {
            Rdd<long[]> ones = hibana.range(0, 8, 2).map(n -> new long[] {1}).persist(level);
            for (int pass = 0; pass < 2; pass++) {
                assertThat(ones.reduce(ValueGuarantees::addInto)).containsExactly(8);
                assertThat(ones.fold(() -> new long[1], (a, b) -> addInto(b, a)))
                        .containsExactly(8);
                assertThat(ones.keyBy(one -> 0)
                                .reduceByKey((a, b) -> addInto(b, a))
                                .values()
                                .first())
                        .containsExactly(8);
            }
        }
    }

    @Test
    void r5ACombinerMayReturnItsOwnBuffer() {
        long[] buffer = new long[1];
        PairRdd<Long, long[]> sums = hibana.range(0, 40, 2)
                .mapToPair(n -> Pair.of(n % 2, new long[] {n}))
                .reduceByKey((a, b) -> {
                    buffer[0] = a[0] + b[0];
                    return buffer;
                });

        assertThat(sums.mapValues(sum -> sum[0]).collectAsMap()).isEqualTo(Map.of(0L, 380L, 1L, 400L));
    }

    /** Once a key has been seen, its vectors take a shorter way to the combiner than other values do. */
    @Test
    void r5VectorsInOneBufferAreCombinedInOrderWithOtherValues() {
        long[] buffer = new long[1];
        PairRdd<Long, Object> rows = hibana.range(0, 20_000, 1).mapToPair(n -> {
            buffer[0] = n;
            return Pair.of(n % 3, n % 1000 == 999 ? (Object) n : buffer);
        });
        long[] expected = {0, 1, 2};
        for (int n = 3; n < 20_000; n++) {
            expected[n % 3] = expected[n % 3] * 31 + n;
        }

        PairRdd<Long, Object> folded = rows.reduceByKey((total, next) -> {
            long[] result = next instanceof long[] vector ? vector : new long[] {(Long) next};
            result[0] += ((long[]) total)[0] * 31;
            return result;
        });

        assertThat(folded.mapValues(total -> ((long[]) total)[0]).collectAsMap())
                .isEqualTo(Map.of(0L, expected[0], 1L, expected[1], 2L, expected[2]));
    }

    @SuppressWarnings("ArrayRecordComponent") // The array is the point.
    record Sum(long[] parts) {}

    @Test
    void r5ACombinerMayReturnItsOwnBufferInsideARecord() {
        long[] buffer = new long[1];
        PairRdd<Long, Sum> sums = hibana.range(0, 2000, 2)
                .mapToPair(n -> Pair.of(n % 2, new Sum(new long[] {n})))
                .reduceByKey((a, b) -> {
                    buffer[0] = a.parts()[0] + b.parts()[0];
                    return new Sum(buffer);
                });

        assertThat(sums.mapValues(sum -> sum.parts()[0]).collectAsMap())
                .isEqualTo(Map.of(0L, 999_000L, 1L, 1_000_000L));
    }

    private static final ThreadLocal<long[]> SCRATCH = ThreadLocal.withInitial(() -> new long[1]);

    @Test
    void r5ACombinerMayReturnAStaticBufferInsideARecord() {
        PairRdd<Long, Sum> sums = hibana.range(0, 2000, 2)
                .mapToPair(n -> Pair.of(n % 2, new Sum(new long[] {n})))
                .reduceByKey((a, b) -> {
                    SCRATCH.get()[0] = a.parts()[0] + b.parts()[0];
                    return new Sum(SCRATCH.get());
                });

        assertThat(sums.mapValues(sum -> sum.parts()[0]).collectAsMap())
                .isEqualTo(Map.of(0L, 999_000L, 1L, 1_000_000L));
    }

    @Test
    void r5WhatIsHandedOutTwiceIsACopy() {
        PairRdd<Long, long[]> zero =
                hibana.range(0, 1).mapToPair(n -> Pair.of(0L, new long[1])).cache();
        PairRdd<Long, Long> three = hibana.range(0, 3, 1).keyBy(n -> 0L);

        assertThat(zero.values().map(row -> ++row[0]).collect()).containsExactly(1L);
        assertThat(zero.values().map(row -> ++row[0]).collect()).containsExactly(1L);
        assertThat(zero.join(three).values().map(both -> ++both.left()[0]).collect())
                .containsExactly(1L, 1L, 1L);
        assertThat(zero.values().cartesian(three).keys().map(row -> ++row[0]).collect())
                .containsExactly(1L, 1L, 1L);
        assertThat(zero.values().sample(true, 20, 1).map(row -> ++row[0]).collect())
                .containsOnly(1L);
        assertThat(zero.groupByKey()
                        .values()
                        .map(group -> ++group.iterator().next()[0]
                                + ++group.iterator().next()[0])
                        .collect())
                .containsExactly(2L);
    }

    @Test
    void r5AResultIsTheCallersOwnEvenFromLiveObjects() {
        Rdd<long[]> kept = hibana.range(0, 1).map(n -> new long[1]).persist(StorageLevel.OBJECTS);

        kept.collect().get(0)[0] = 5;

        assertThat(kept.collect().get(0)).containsExactly(0);
    }

    @Test
    void r5NothingHandedToAFunctionIsRecycled() {
        Rdd<Long> sums = hibana.range(0, 3000, 2).groupBy(n -> n % 1000, 1).mapPartitions(groups -> {
            List<Pair<Long, Iterable<Long>>> held = listOf(() -> groups);
            return held.stream()
                    .map(group -> listOf(group.value()).stream()
                            .mapToLong(n -> n - group.key())
                            .sum())
                    .iterator();
        });

        assertThat(sums.collect()).hasSize(1000).containsOnly(3000L);
    }

    @Test
    void r9CapturesAreCopiedWhenTheOperatorIsCalled() {
        List<Long> wanted = new ArrayList<>(List.of(1L));
        Rdd<Long> filtered = hibana.range(0, 5).filter(wanted::contains);
        Rdd<Long> listed = hibana.parallelize(wanted);
        Broadcast<List<Long>> broadcast = hibana.broadcast(wanted);

        wanted.add(2L);

        assertThat(filtered.collect()).containsExactly(1L);
        assertThat(listed.collect()).containsExactly(1L);
        assertThat(listed.flatMap(n -> broadcast.value()).collect()).containsExactly(1L);
    }

    @Test
    void r9EachTaskHasItsOwnCopyOfWhatIsMutable() {
        int[] captured = {0};
        Broadcast<int[]> broadcast = hibana.broadcast(new int[1]);
        Rdd<Integer> seen =
                hibana.range(0, 8, 4).map(n -> ++captured[0] * 10 + ++broadcast.value()[0]);

        assertThat(seen.collect()).containsExactly(11, 22, 11, 22, 11, 22, 11, 22);
        assertThat(seen.collect()).containsExactly(11, 22, 11, 22, 11, 22, 11, 22);
        assertThat(captured).containsExactly(0);
        assertThat(broadcast.value()).containsExactly(0);
    }

    @Test
    void r9ACaptureThatCannotBeCopiedFailsAtTheCall() {
        Job job = new Job("a", Thread.currentThread());
        Rdd<Long> rows = hibana.range(0, 4);

        assertThatThrownBy(() -> rows.map(n -> job.name()))
                .isInstanceOf(HibanaException.class)
                .hasMessageContainingAll("worker", "Thread");
    }

    @Test
    void r9ADatasetInsideATaskFailsAtTheCall() {
        Rdd<Long> rows = hibana.range(0, 4);
        Hibana captured = hibana;

        assertThatThrownBy(() -> rows.map(n -> rows.count())).hasMessageContaining("broadcast");
        assertThatThrownBy(() -> rows.map(n -> captured.range(0, n).count())).hasMessageContaining("Only the driver");
    }
}
