package dev.hibana.engine.durable;

/** Work to do if the JVM stops before it is cancelled. */
final class ShutdownHook {
    private final Thread thread;

    ShutdownHook(String name, Runnable work) {
        thread = new Thread(work, name);
        unlessStopping(() -> Runtime.getRuntime().addShutdownHook(thread));
    }

    void cancel() {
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
