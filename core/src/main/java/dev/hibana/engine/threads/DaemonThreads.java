package dev.hibana.engine.threads;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Threads that do not keep a program alive. */
public final class DaemonThreads {
    /** A long chain of narrow operators recurses. Only the pages that are touched are ever committed. */
    private static final long TASK_STACK_BYTES = 64L << 20;

    private DaemonThreads() {}

    public static Thread unstarted(String name, Runnable work) {
        return asDaemon(new Thread(work, name));
    }

    public static Thread start(String name, Runnable work) {
        Thread thread = unstarted(name, work);
        thread.start();
        return thread;
    }

    public static ThreadFactory named(String name) {
        return work -> unstarted(name, work);
    }

    /** Numbered threads that have deep stacks, and inherit no thread-local values. */
    public static ThreadFactory forTasks(String name) {
        AtomicInteger count = new AtomicInteger();
        // Not a lambda, which would cost every application a little time at its start.
        return new ThreadFactory() {
            @Override
            public Thread newThread(Runnable work) {
                return asDaemon(new Thread(null, work, name + "-" + count.incrementAndGet(), TASK_STACK_BYTES, false));
            }
        };
    }

    private static Thread asDaemon(Thread thread) {
        thread.setDaemon(true);
        return thread;
    }
}
