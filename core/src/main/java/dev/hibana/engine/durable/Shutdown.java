package dev.hibana.engine.durable;

import java.util.List;
import java.util.Map;

/** Why the JVM is stopping. Java tells its shutdown hooks nothing, but the thread that runs them shows it. */
enum Shutdown {
    NOT_BEGUN,
    /** The program's last thread has ended. */
    NATURAL,
    SIGNAL,
    EXIT_WITH_ZERO,
    EXIT_WITH_FAILURE,
    /** {@code System.exit}, with a status that was worked out as the program ran. */
    EXIT_WITH_UNKNOWN_STATUS;

    static Shutdown now() {
        for (Map.Entry<Thread, StackTraceElement[]> thread :
                Thread.getAllStackTraces().entrySet()) {
            List<StackTraceElement> stack = List.of(thread.getValue());
            List<String> methods = stack.stream()
                    .map(frame -> frame.getClassName() + "." + frame.getMethodName())
                    .toList();
            if (!methods.contains("java.lang.Shutdown.runHooks")) {
                continue;
            }
            int exit = Math.max(methods.indexOf("java.lang.Runtime.exit"), methods.indexOf("java.lang.System.exit"));
            if (exit < 0) {
                return methods.contains("java.lang.Shutdown.shutdown") ? NATURAL : SIGNAL;
            }
            ClassLoader loader = thread.getKey().getContextClassLoader();
            return exit + 1 < stack.size() && loader != null
                    ? ExitCalls.at(stack.get(exit + 1), loader)
                    : EXIT_WITH_UNKNOWN_STATUS;
        }
        return NOT_BEGUN;
    }
}
