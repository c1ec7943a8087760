package dev.hibana.cluster.launch;

import dev.hibana.spi.ContainerSettings;
import java.nio.file.Path;

/**
 * What an application asks of its executors.
 *
 * @param application a name for status pages and logs
 * @param heapBytes the heap of each, or 0 for the default: the driver's own on {@code processes://}, and on a master the
 *     driver's {@code -Xmx} if it has one, else a share of the node's memory
 * @param scratchParent where {@code processes://} executors get their scratch folders; a node uses its own disks
 * @param mainClass what {@code processes://} executors run; a node decides that for itself
 */
public record ExecutorSpec(
        String application, long heapBytes, Path scratchParent, String mainClass, ContainerSettings containers) {
    public static final String MAIN_CLASS = "dev.hibana.cluster.executor.ExecutorMain";

    public ExecutorSpec(String application, long heapBytes, Path scratchParent) {
        this(application, heapBytes, scratchParent, MAIN_CLASS, ContainerSettings.DEFAULT);
    }
}
