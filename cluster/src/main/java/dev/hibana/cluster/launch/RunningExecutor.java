package dev.hibana.cluster.launch;

/** An executor's life as its owner sees it, whether it is a child of this process or of a node. */
interface RunningExecutor extends Runnable {
    /** Starts the executor, and returns once {@link ExecutorEvent.Exited} has been reported. */
    @Override
    void run();

    /** Ends the executor without waiting, from any thread and at any stage. */
    void kill(String reason);
}
