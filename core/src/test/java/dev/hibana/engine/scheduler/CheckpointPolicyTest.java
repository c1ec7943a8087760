package dev.hibana.engine.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckpointPolicyTest {
    private static final long SECOND = 1_000_000_000;

    private final CheckpointPolicy policy = new CheckpointPolicy();

    /** Runs a loop whose rounds take a second and shuffle 10 MB, and returns the rounds that are checkpointed. */
    private List<Integer> loop(int rounds, long writeNanos) {
        List<Integer> chosen = new ArrayList<>();
        for (int round = 1, last = 0; round <= rounds; round++) {
            policy.worked(SECOND);
            if (policy.reasonToCopy(new CheckpointPolicy.Chain(round - last, (round - last) * SECOND, 10_000_000, 10))
                    != null) {
                policy.wrote(10_000_000, 10, writeNanos);
                chosen.add(round);
                last = round;
            }
        }
        return chosen;
    }

    @Test
    void theIntervalIsYoungAndDalysOnceTheRunIsOld() {
        List<Integer> chosen = loop(10_000, SECOND / 2);
        int last = chosen.size() - 1;
        assertThat(chosen.get(last) - chosen.get(last - 1)).isBetween(99, 101);
    }

    @Test
    void aSlowStoreIsWrittenToLessOften() {
        assertThat(loop(1000, 5 * SECOND).size() * 5).isBetween(25, 1000 / 32 + 10);
    }

    @Test
    void aYoungRunWritesOnceForEvery32TimesAsMuchWork() {
        // The first two go by the guess of 0.2 s, and the rest by the 0.5 s that a write takes.
        assertThat(loop(80, SECOND / 2)).containsExactly(7, 14, 30, 46, 62, 78);
    }

    @Test
    void failuresShortenTheInterval() {
        policy.worked(10_000 * SECOND);
        CheckpointPolicy.Chain chain = new CheckpointPolicy.Chain(40, 40 * SECOND, 10_000_000, 10);
        assertThat(policy.reasonToCopy(chain)).isNull();
        policy.failureSeen();
        policy.failureSeen();
        assertThat(policy.reasonToCopy(chain))
                .isEqualTo("40 shuffles and 40.0 s of tasks were at risk, against about 0.20 s to write 10.0 MB");
    }

    @Test
    void oneShuffleOfStableInputAndShortOrBulkyChainsAreLeftAlone() {
        assertThat(policy.reasonToCopy(new CheckpointPolicy.Chain(1, 1000 * SECOND, 1, 1)))
                .isNull();
        assertThat(policy.reasonToCopy(new CheckpointPolicy.Chain(50, SECOND / 2, 1, 1)))
                .isNull();
        assertThat(policy.reasonToCopy(new CheckpointPolicy.Chain(3, 100 * SECOND, 10_000_000_000L, 100)))
                .isNull();
    }
}
