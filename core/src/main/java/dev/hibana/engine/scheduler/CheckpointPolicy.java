package dev.hibana.engine.scheduler;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Says when a durable copy of a shuffle is worth writing. All its times are task time, summed over tasks.
 *
 * <p>Young and Daly's interval between checkpoints is {@code sqrt(2 * cost * time between failures)}. How often a
 * cluster fails is not known, so this supposes that the next failure is as far off as the application is old, and
 * nearer for each one that it has seen. A cap keeps the cost small while the application is young.
 */
final class CheckpointPolicy {
    /**
     * Writing takes at most one part in this many of the work that it protects. The store's servers may share the cores
     * and spend as much again, which is not seen here. A larger figure saves little, and lengthens recovery in step.
     */
    private static final int WORK_PER_WRITE = 32;

    /** Less work than this is done again sooner than a lost executor is replaced. */
    private static final long LEAST_WORK_NANOS = 1_000_000_000;

    /** What a write is guessed to take, until some have been timed. */
    private static final long NANOS_PER_FILE = 10_000_000;

    private static final long NANOS_PER_BYTE = 10;

    private final Deque<Double> recentTimesOverGuess = new ArrayDeque<>();
    private boolean warm;
    private long workNanos;
    private int failures;

    /**
     * What a loss would have to redo, back to the last checkpoints or the input.
     *
     * @param bytes and {@code partitions} are those of the last of its shuffles
     */
    record Chain(int shuffles, long workNanos, long bytes, int partitions) {}

    void worked(long nanos) {
        workNanos += nanos;
    }

    void failureSeen() {
        failures++;
    }

    /** Learns the store's speed. The first write says little, as it loads classes and opens connections. */
    void wrote(long bytes, int partitions, long nanos) {
        if (warm) {
            recentTimesOverGuess.addLast((double) nanos / guess(bytes, partitions));
            if (recentTimesOverGuess.size() > 3) {
                recentTimesOverGuess.removeFirst();
            }
        }
        warm = true;
    }

    /** Returns why the chain's last shuffle should be copied, or null if it should not. */
    @Nullable
    String reasonToCopy(Chain chain) {
        // A loss after one shuffle costs only the lost tasks' share, which the other executors redo side by side.
        if (chain.shuffles() < 2 || chain.workNanos() < LEAST_WORK_NANOS) {
            return null;
        }
        double cost = guess(chain.bytes(), chain.partitions())
                * (recentTimesOverGuess.isEmpty() ? 1 : Collections.min(recentTimesOverGuess));
        double interval = Math.sqrt(2 * cost * workNanos / (1 + failures));
        if (chain.workNanos() < Math.max(interval, WORK_PER_WRITE * cost)) {
            return null;
        }
        return String.format(
                Locale.ROOT,
                "%d shuffles and %.1f s of tasks were at risk, against about %.2f s to write %.1f MB",
                chain.shuffles(),
                chain.workNanos() / 1e9,
                cost / 1e9,
                chain.bytes() / 1e6);
    }

    private static double guess(long bytes, int partitions) {
        return (double) partitions * NANOS_PER_FILE + (double) bytes * NANOS_PER_BYTE;
    }
}
