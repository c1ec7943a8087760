package dev.hibana.spi;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Lets a launcher say whether the program succeeded. Closing a Hibana cannot tell, as it happens alike when an
 * exception is on its way out.
 */
public final class RunEnd {
    private static final Queue<Runnable> ON_SUCCESS = new ConcurrentLinkedQueue<>();
    private static volatile boolean watched;
    private static volatile boolean succeeded;
    private static volatile boolean failed;

    private RunEnd() {}

    /** Promises a call of {@link #succeeded} if the program does. */
    public static void watch() {
        watched = true;
    }

    public static void succeeded() {
        succeeded = true;
        watched = false;
        for (Runnable work = ON_SUCCESS.poll(); work != null; work = ON_SUCCESS.poll()) {
            work.run();
        }
    }

    /** Comes before the launcher's own call of {@code System.exit}. */
    public static void failed() {
        failed = true;
    }

    public static boolean hasSucceeded() {
        return succeeded;
    }

    public static boolean hasFailed() {
        return failed;
    }

    /** Leaves some work until the program has succeeded. Returns false, and drops it, if no launcher would say. */
    public static boolean onSuccess(Runnable work) {
        return watched && ON_SUCCESS.add(work);
    }
}
