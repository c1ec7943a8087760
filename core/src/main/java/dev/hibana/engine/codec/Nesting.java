package dev.hibana.engine.codec;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Bounds recursion. Encoding and copying give up at a depth that any thread's stack can hold, then start again on a
 * thread with a huge one, this time keeping the identity of every mutable object. So long linked lists work, cycles
 * through collections work, and whether a value is accepted never depends on the caller's stack.
 */
final class Nesting {
    static final int USUAL_LIMIT = 100;
    static final int DEEP_LIMIT = 200_000;

    /** Address space only: pages are touched as the stack grows. */
    private static final long DEEP_STACK_BYTES = 1L << 30;

    private static final long LEAST_STACK_BYTES = 8 << 20;

    private Nesting() {}

    /** Unwinds to the start of the value. */
    static final class TooDeep extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooDeep() {
            super(null, null, false, false);
        }
    }

    static EncodingException tooDeep(Object value) {
        return new EncodingException(
                "Cannot encode a " + value.getClass().getName() + ": it holds itself in a way that cannot be rebuilt,"
                        + " or nests more than " + DEEP_LIMIT + " levels deep",
                "Break the cycle, or hold long chains in a list.");
    }

    static <T> T onLargeStack(Supplier<T> work) {
        return onStackFor(DEEP_LIMIT, work);
    }

    /** With room for about so many levels, so that an endless recursion in a small value ends soon. */
    static <T> T onStackFor(int levels, Supplier<T> work) {
        long stackBytes = Math.min(DEEP_STACK_BYTES, LEAST_STACK_BYTES + levels * (DEEP_STACK_BYTES / DEEP_LIMIT));
        try {
            return CompletableFuture.supplyAsync(
                            work, task -> new Thread(null, task, "hibana-deep-value", stackBytes).start())
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
