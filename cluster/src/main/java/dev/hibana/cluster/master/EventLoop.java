package dev.hibana.cluster.master;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.hibana.engine.threads.DaemonThreads;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;

/** One daemon thread that runs work in order. Work that fails is reported, and work given after the close is dropped. */
final class EventLoop implements Executor, AutoCloseable {
    private final ScheduledThreadPoolExecutor executor;

    EventLoop(String name) {
        executor =
                new ScheduledThreadPoolExecutor(1, DaemonThreads.named(name), new ThreadPoolExecutor.DiscardPolicy());
    }

    @Override
    public void execute(Runnable work) {
        executor.execute(() -> runReporting(work));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The work reports its own failures.
    void repeat(Runnable work, long periodMillis) {
        executor.scheduleWithFixedDelay(() -> runReporting(work), periodMillis, periodMillis, MILLISECONDS);
    }

    @Override
    public void close() {
        executor.shutdownNow();
    }

    private static void runReporting(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
        }
    }
}
