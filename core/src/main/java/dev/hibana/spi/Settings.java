package dev.hibana.spi;

import dev.hibana.EvictionPolicy;
import dev.hibana.Hibana;
import dev.hibana.JobListener;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Hibana.Builder} was told. Null, or zero for a number, leaves the choice to the engine.
 *
 * @param cluster a URL as {@link Hibana#connect} takes it
 */
public record Settings(
        String cluster,
        int threads,
        long memoryBytes,
        @Nullable Path scratchFolder,
        @Nullable Path credentialsFolder,
        EvictionPolicy evictionPolicy,
        List<JobListener> listeners,
        @Nullable String checkpointFolder,
        boolean automaticCheckpoints,
        @Nullable String resumeName,
        ContainerSettings containers) {}
