package dev.hibana.engine.variables;

import java.util.Objects;

/** Knows whether the current thread is running a task, in order to refuse there what only the driver can do. */
public final class TaskThreads {
    private static final ThreadLocal<Boolean> IN_TASK = new ThreadLocal<>();

    private TaskThreads() {}

    public static void enter() {
        IN_TASK.set(true);
    }

    public static void leave() {
        IN_TASK.set(false);
    }

    public static boolean inTask() {
        return Objects.equals(IN_TASK.get(), true);
    }

    static void requireDriver(String name) {
        if (inTask()) {
            throw new IllegalStateException("A task reached '" + name + "' through a static field or a row, where"
                    + " it cannot be counted. Copy it to a local variable, and use that in the function.");
        }
    }

    static IllegalStateException cannotRead(String name) {
        return new IllegalStateException("A task can add to '" + name + "', but only the driver can read it");
    }
}
