package dev.hibana.cluster.launch;

import dev.hibana.spi.ContainerSettings;

/**
 * How many containers an application may have, and how large, with the defaults filled in.
 *
 * @param executors the most to have at once
 */
public record ContainerSize(int executors, int cores, long heapBytes) {
    private static final int DEFAULT_EXECUTORS = 4;
    private static final int DEFAULT_CORES = 2;
    private static final long DEFAULT_HEAP_PER_CORE = 1L << 30;

    /** For the keeper's JVM, and for the executor's classes, stacks and network buffers. */
    private static final long FIXED_OVERHEAD_MEBIBYTES = 512;

    private static final int HEAP_PER_OVERHEAD = 16;

    static ContainerSize of(ExecutorSpec spec) {
        ContainerSettings asked = spec.containers();
        int cores = asked.cores() > 0 ? asked.cores() : DEFAULT_CORES;
        long heapBytes = spec.heapBytes() > 0 ? spec.heapBytes() : JvmCommand.chosenHeapBytes();
        return new ContainerSize(
                asked.executors() > 0 ? asked.executors() : DEFAULT_EXECUTORS,
                cores,
                heapBytes > 0 ? heapBytes : cores * DEFAULT_HEAP_PER_CORE);
    }

    /** The memory to ask of the platform: the heap, and what lies outside it. */
    public long mebibytes() {
        long heap = heapBytes >> 20;
        return heap + heap / HEAP_PER_OVERHEAD + FIXED_OVERHEAD_MEBIBYTES;
    }

    /** How many executors so many tasks could keep busy. */
    int executorsFor(int slots) {
        return (int) Math.min(executors, (slots + (long) cores - 1) / cores);
    }
}
