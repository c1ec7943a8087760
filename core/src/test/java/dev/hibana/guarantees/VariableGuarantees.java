package dev.hibana.guarantees;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hibana.Accumulator;
import dev.hibana.Broadcast;
import dev.hibana.Counter;
import dev.hibana.Hibana;
import dev.hibana.Measure;
import dev.hibana.PairRdd;
import dev.hibana.Procedure;
import dev.hibana.Rdd;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** R6, and the rest of what counters, accumulators and broadcasts promise. */
public abstract class VariableGuarantees extends Suite {
    private Rdd<Long> counted(Counter counter) {
        return hibana.range(0, 4000, 4).map(n -> {
            counter.increment();
            return n * 7919 % 4000;
        });
    }

    @Test
    void r6ACounterCountsEachPartitionOnceAcrossActions() {
        Counter rows = hibana.counter("rows");
        Rdd<Long> dataset = counted(rows);
        assertThat(rows.value()).isZero();

        assertThat(dataset.count()).isEqualTo(4000);
        assertThat(dataset.union(dataset).count()).isEqualTo(8000);
        assertThat(dataset.zip(dataset).coalesce(1).count()).isEqualTo(4000);
        assertThat(dataset.cartesian(hibana.range(0, 3)).count()).isEqualTo(12_000);
        assertThat(dataset.zipWithIndex().distinct().count()).isEqualTo(4000);

        assertThat(rows.value()).isEqualTo(4000);
    }

    @Test
    void r6EachOperatorCountsForItself() {
        Counter calls = hibana.counter("calls");

        counted(calls).foreach(n -> calls.add(10));

        assertThat(calls.value()).isEqualTo(44_000);
    }

    @Test
    void r6ARetryIsNotCountedTwice() {
        Counter rows = hibana.counter("rows");
        Marker failed = marker("failed");
        Rdd<Long> flaky = counted(rows).cache().map(n -> {
            if (n == 1234) {
                failed.failOnce();
            }
            return n;
        });

        assertThat(flaky.distinct().count()).isEqualTo(4000);

        assertThat(failed.isSet()).isTrue();
        assertThat(rows.value()).isEqualTo(4000);
    }

    @Test
    void r6RecomputationIsNotCountedTwice() {
        Counter rows = hibana.counter("rows");
        Rdd<Long> dataset = counted(rows).cache();

        assertThat(dataset.count()).isEqualTo(4000);
        assertThat(dataset.unpersist().count()).isEqualTo(4000);

        assertThat(rows.value()).isEqualTo(4000);
    }

    @Test
    void r6ACompletePassReplacesAPartialOne() {
        Counter rows = hibana.counter("rows");
        Rdd<Long> dataset = counted(rows);

        assertThat(dataset.take(3)).hasSize(3);
        assertThat(rows.value()).isEqualTo(3);
        assertThat(dataset.count()).isEqualTo(4000);
        assertThat(rows.value()).isEqualTo(4000);
        assertThat(dataset.take(3)).hasSize(3);
        assertThat(rows.value()).isEqualTo(4000);
    }

    @Test
    void r6SamplingForASortIsNotCounted() {
        Counter rows = hibana.counter("rows");
        Counter keys = hibana.counter("keys");

        Rdd<Long> sorted = counted(rows).sortBy(n -> {
            keys.increment();
            return n;
        });

        assertThat(sorted.collect()).isEqualTo(numbers(0, 4000));
        assertThat(rows.value()).isEqualTo(4000);
        assertThat(keys.value()).isEqualTo(4000);
    }

    @Test
    void r6ACombinerCountsOnBothSidesOfItsShuffle() {
        Counter calls = hibana.counter("calls");
        PairRdd<Long, Long> sums = hibana.range(0, 100, 4).keyBy(n -> n % 3).reduceByKey((a, b) -> {
            calls.increment();
            return a + b;
        });

        assertThat(sums.count() + sums.count()).isEqualTo(6);

        assertThat(calls.value()).isEqualTo(97);
    }

    @Test
    void r6AnActionsOwnFunctionCountsOncePerCall() {
        Counter calls = hibana.counter("calls");
        Rdd<Long> rows = hibana.range(0, 100, 4);
        Procedure<Long> count = n -> calls.increment();
        Measure<Long> measure = n -> {
            calls.increment();
            return (double) n;
        };

        rows.foreach(count);
        rows.foreach(count);
        assertThat(calls.value()).isEqualTo(200);

        assertThat(rows.histogram(measure, 2).counts()).containsExactly(50L, 50L);
        assertThat(calls.value()).isEqualTo(300);
    }

    @Test
    void anAccumulatorMergesInPartitionOrder() {
        Accumulator<String> digits = hibana.accumulator("digits", () -> "", String::concat);

        digits.add("driver ");
        hibana.range(0, 10, 5).foreach(n -> digits.add(n.toString()));

        assertThat(digits.value()).isEqualTo("driver 0123456789");
    }

    @Test
    void aTasksOwnThreadsMayAdd() {
        Counter rows = hibana.counter("rows");

        hibana.range(0, 4, 2).foreach(n -> IntStream.range(0, 100).parallel().forEach(i -> rows.increment()));

        assertThat(rows.value()).isEqualTo(400);
    }

    @Test
    void aTaskCannotReadACounter() {
        Counter rows = hibana.counter("rows");

        assertThatThrownBy(() -> hibana.range(0, 1).map(n -> rows.value()).collect())
                .hasMessageContainingAll("'rows'", "only the driver can read it");
    }

    record Settings(Broadcast<int[]> table, Counter lookups) {}

    @Test
    void r9VariablesInsideABroadcastAreRefusedAtTheCall() {
        Settings settings = new Settings(hibana.broadcast(new int[] {7}), hibana.counter("lookups"));

        assertThatThrownBy(() -> hibana.broadcast(settings))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("capture");

        hibana.range(0, 4, 2)
                .foreach(n -> settings.lookups().add(settings.table().value()[0]));
        assertThat(settings.lookups().value()).isEqualTo(28);
    }

    @Test
    void aCounterThatArrivesInARowIsRefusedWithTheReason() {
        Counter seen = hibana.counter("seen");
        Rdd<Counter> rows = hibana.range(0, 4).map(n -> seen).cache();
        rows.count();

        assertThatThrownBy(() -> rows.foreach(Counter::increment))
                .hasMessageContaining("'seen' through a static field or a row");
    }

    @Test
    void r9VariablesOfAnotherInstanceAreRefusedAtTheCall() {
        try (Hibana other = Hibana.local(1)) {
            Counter counter = other.counter("theirs");
            Broadcast<String> broadcast = other.broadcast("theirs");
            Rdd<Long> rows = hibana.range(0, 4);

            assertThatThrownBy(() -> rows.foreach(n -> counter.increment()))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("another instance");
            assertThatThrownBy(() -> rows.map(n -> broadcast.value()))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("another instance");
        }
    }
}
