package dev.hibana.kubernetes;

import java.time.Duration;

/** The time since it was made. */
final class Stopwatch {
    private final long startNanos = System.nanoTime();

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    boolean isPast(Duration limit) {
        return elapsed().compareTo(limit) >= 0;
    }
}
