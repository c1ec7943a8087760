package dev.hibana.engine.driver;

import dev.hibana.engine.threads.DaemonThreads;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Actions on a thread of their own, which cancelling interrupts. */
final class AsyncActions<T> extends CompletableFuture<T> {
    private final Thread thread;

    private AsyncActions(Callable<T> actions) {
        thread = DaemonThreads.unstarted("hibana-async", () -> {
            try {
                complete(actions.call());
            } catch (Throwable thrown) {
                completeExceptionally(thrown);
            }
        });
    }

    static <T> CompletableFuture<T> start(Callable<T> actions) {
        AsyncActions<T> future = new AsyncActions<>(actions);
        future.thread.start();
        return future;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        boolean cancelled = super.cancel(mayInterruptIfRunning);
        if (cancelled) {
            thread.interrupt();
        }
        return cancelled;
    }
}
