package dev.hibana.cluster.launch;

import dev.hibana.engine.threads.DaemonThreads;

/** Threads that do not keep a program alive. */
public final class Daemons {
    private Daemons() {}

    public static Thread start(String name, Runnable work) {
        return DaemonThreads.start(name, work);
    }
}
