package dev.hibana.benchmarks.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** All of the traffic at once, each kind on its own thread. */
final class Burst {
    private static final int PAUSE_MILLIS = 400;
    private static final int HUNG_AFTER_MINUTES = 4;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> running = new ArrayList<>();
    private volatile boolean stopping;

    Burst(List<Traffic> traffic, Consumer<String> tally) {
        for (Traffic each : traffic) {
            running.add(threads.submit(() -> {
                while (!stopping) {
                    tally.accept(each.step());
                    Thread.sleep(PAUSE_MILLIS);
                }
                each.audit();
                return null;
            }));
        }
        threads.shutdown();
    }

    /** Waits for the steps under way and the audits, and throws what any of them threw. */
    void finish() throws ExecutionException, InterruptedException, TimeoutException {
        stopping = true;
        for (Future<?> each : running) {
            each.get(HUNG_AFTER_MINUTES, TimeUnit.MINUTES);
        }
    }

    void abandon() {
        threads.shutdownNow();
    }
}
