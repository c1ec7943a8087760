package dev.hibana.cluster.protocol;

import dev.hibana.engine.threads.DaemonThreads;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Makes the threads of drivers and executors. */
public final class Threads {
    private Threads() {}

    /** Makes daemons that have the calling thread's context class loader, whichever thread they are started from. */
    public static ThreadFactory named(String name) {
        return named(name, Thread.currentThread().getContextClassLoader());
    }

    public static ThreadFactory named(String name, @Nullable ClassLoader context) {
        ThreadFactory threads = DaemonThreads.forTasks(name);
        return work -> {
            Thread thread = threads.newThread(work);
            thread.setContextClassLoader(context);
            return thread;
        };
    }
}
