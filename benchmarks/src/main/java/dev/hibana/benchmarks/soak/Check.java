package dev.hibana.benchmarks.soak;

import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/** What ends a soak early. */
final class Check {
    private static final int PATIENCE_SECONDS = 120;

    private Check() {}

    static void same(Object actual, Object expected, String what) {
        if (!actual.equals(expected)) {
            throw new AssertionError("%s: %.300s instead of %.300s".formatted(what, actual, expected));
        }
    }

    static void eventually(String what, Callable<Boolean> condition) throws Exception {
        for (int seconds = 0; !condition.call(); seconds++) {
            if (seconds == PATIENCE_SECONDS) {
                throw new TimeoutException("Waited " + seconds + " s until " + what);
            }
            Thread.sleep(1_000);
        }
    }
}
