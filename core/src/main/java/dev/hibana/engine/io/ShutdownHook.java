package dev.hibana.engine.io;

/** Work to do if the JVM stops before it is cancelled. */
public final class ShutdownHook {
    private final Thread thread;

    public ShutdownHook(String name, Runnable work) {
        thread = new Thread(work, name);
        unlessStopping(() -> Runtime.getRuntime().addShutdownHook(thread));
    }

    public void cancel() {
        unlessStopping(() -> Runtime.getRuntime().removeShutdownHook(thread));
    }

    private static void unlessStopping(Runnable change) {
        try {
            change.run();
        } catch (IllegalStateException e) {
            // The JVM is already stopping.
        }
    }
}
