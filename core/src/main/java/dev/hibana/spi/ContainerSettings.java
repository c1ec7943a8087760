package dev.hibana.spi;

import org.jspecify.annotations.Nullable;

/**
 * What a {@link dev.hibana.Hibana.Builder} was told about executors on YARN and Kubernetes. Null, or zero for a number,
 * leaves the choice to the engine.
 *
 * @param executors the most to have at once
 * @param cores of each executor
 * @param heapBytes of each executor
 */
public record ContainerSettings(
        int executors,
        int cores,
        long heapBytes,
        @Nullable String queue,
        @Nullable String namespace,
        @Nullable String image) {
    public static final ContainerSettings DEFAULT = new ContainerSettings(0, 0, 0, null, null, null);
}
