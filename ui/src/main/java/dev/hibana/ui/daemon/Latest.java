package dev.hibana.ui.daemon;

import dev.hibana.engine.threads.DaemonThreads;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a question that may be costly or slow. However many viewers there are, it is asked one at a time, and
 * rests for at least ten times as long as it took. A viewer waits only so long, and is then told that it is unknown.
 */
final class Latest<T> {
    private static final long PATIENCE_SECONDS = 3;
    private static final int REST_FACTOR = 10;
    private static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Callable<T> question;
    private final long freshNanos;
    private @Nullable CompletableFuture<T> answer;
    private volatile long staleAt;

    Latest(Duration fresh, Callable<T> question) {
        this.question = question;
        this.freshNanos = fresh.toNanos();
    }

    T get() throws IOException {
        try {
            return current().get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new IOException(Objects.requireNonNullElse(e.getCause(), e).getMessage(), e);
        } catch (TimeoutException e) {
            throw new IOException("no answer in " + PATIENCE_SECONDS + " s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("the master is stopping", e);
        }
    }

    private synchronized CompletableFuture<T> current() {
        if (answer == null || (answer.isDone() && System.nanoTime() - staleAt > 0)) {
            CompletableFuture<T> next = new CompletableFuture<>();
            DaemonThreads.start("hibana-page-question", () -> ask(next));
            answer = next;
        }
        return answer;
    }

    private void ask(CompletableFuture<T> result) {
        long began = System.nanoTime();
        try {
            T value = question.call();
            long now = System.nanoTime();
            staleAt = now + Math.max(freshNanos, Math.min(LONGEST_REST_NANOS, REST_FACTOR * (now - began)));
            result.complete(value);
        } catch (Exception e) {
            staleAt = System.nanoTime() + freshNanos;
            result.completeExceptionally(e);
        }
    }
}
