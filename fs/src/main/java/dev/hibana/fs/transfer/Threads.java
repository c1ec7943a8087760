package dev.hibana.fs.transfer;

import dev.hibana.engine.threads.DaemonThreads;
import java.io.InterruptedIOException;
import java.util.concurrent.ThreadFactory;

/** The file system's threads. None keeps a JVM alive. */
public final class Threads {
    private Threads() {}

    public static ThreadFactory named(String name) {
        return DaemonThreads.named("hibana-fs-" + name);
    }

    public static Thread start(String name, Runnable work) {
        Thread thread = named(name).newThread(work);
        thread.start();
        return thread;
    }

    /** Starts a thread that does something again and again, with a pause between, until it is interrupted. */
    public static Thread repeat(String name, long pauseMillis, Runnable work) {
        return start(name, () -> {
            try {
                while (true) {
                    sleep(pauseMillis);
                    work.run();
                }
            } catch (InterruptedIOException stopped) {
                // That is how it is told to end.
            }
        });
    }

    public static void sleep(long millis) throws InterruptedIOException {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting");
        }
    }
}
