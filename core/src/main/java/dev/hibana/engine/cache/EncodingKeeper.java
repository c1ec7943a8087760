package dev.hibana.engine.cache;

import dev.hibana.StorageLevel;
import dev.hibana.engine.codec.Encoder;
import dev.hibana.engine.memory.PagePool;
import dev.hibana.engine.pipeline.Workspace;

/** Keeps a partition as bytes. The pages that find no room in memory go to disk. */
final class EncodingKeeper implements Keeper {
    private final StorageLevel level;
    private final Workspace workspace;
    private final Encoder encoder;
    private final Rows.Writer rows;

    EncodingKeeper(StorageLevel level, int dataset, Workspace workspace) {
        PagePool pool = workspace.pool();
        this.level = level;
        this.workspace = workspace;
        this.encoder = new Encoder(workspace.types());
        this.rows = new Rows.Writer(
                level == StorageLevel.DISK ? pool.newBlobOnDisk() : pool.newCachedBlob(dataset), encoder);
    }

    @Override
    public Object keep(Object row) {
        rows.accept(row);
        return encoder.mayHaveReordered() ? rows.decodeLast(workspace) : row;
    }

    @Override
    public KeptPartition finish() {
        return new KeptPartition.Encoded(level, rows.finish());
    }

    @Override
    public void close() {
        rows.close();
    }
}
