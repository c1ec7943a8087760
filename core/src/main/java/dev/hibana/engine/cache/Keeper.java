package dev.hibana.engine.cache;

import dev.hibana.StorageLevel;
import dev.hibana.engine.pipeline.Workspace;
import org.jspecify.annotations.Nullable;

/** Gathers a partition for the cache as its rows go by. Closing it before {@link #finish} discards them. */
public interface Keeper extends AutoCloseable {
    static Keeper at(StorageLevel level, int dataset, Workspace workspace) {
        return level == StorageLevel.OBJECTS
                ? new ObjectKeeper(dataset, workspace)
                : new EncodingKeeper(level, dataset, workspace);
    }

    /** Returns the row as later readers will find it. */
    Object keep(Object row);

    /** Returns the partition, or null if it could not be kept and must be computed again when it is next needed. */
    @Nullable
    KeptPartition finish();

    @Override
    void close();
}
