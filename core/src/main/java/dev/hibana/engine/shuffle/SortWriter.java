package dev.hibana.engine.shuffle;

import static dev.hibana.engine.pipeline.Casts.unchecked;

import dev.hibana.Fn;
import dev.hibana.Pair;
import dev.hibana.engine.codec.Encoder;
import dev.hibana.engine.codec.Output;
import dev.hibana.engine.pipeline.Site;

/**
 * Writes rows with their sort keys. The reduce side does the sorting.
 *
 * <p>Rows wait in a batch and go to their partitions in a loop of their own, where the cache misses overlap.
 */
public final class SortWriter implements ShuffleWriter<Object> {
    private static final int MAX_BATCH_ROWS = 1024;
    private static final int MAX_BATCH_BYTES = 256 << 10;

    private final Fn<Object, Object> keyOf;
    private final KeyOrder order;
    private final KeyRouter router;
    private final boolean routesByPairKey;
    private final Encoder encoder;
    private final BlockWriter block;
    private final Site site;
    private final Output batch = new Output(256);
    private final RowScanner batchRows = new RowScanner(Bucket.EMPTY);
    private final int[] partitions = new int[MAX_BATCH_ROWS];
    private int waiting;

    SortWriter(
            Fn<Object, Object> keyOf, KeyOrder order, KeyRouter router, boolean routesByPairKey, Operation operation) {
        this.keyOf = keyOf;
        this.order = order;
        this.router = router;
        this.routesByPairKey = routesByPairKey;
        this.encoder = operation.workspace().encoder();
        this.block = operation.own(new BlockWriter(operation.workspace().pool(), router.partitions));
        this.site = operation.site();
    }

    /** With {@code routesByPairKey}, rows are pairs that are placed by their own key, whatever they are sorted by. */
    public static ShuffleWriter<Object> of(
            Fn<Object, Object> keyOf, KeyOrder order, KeyRouter router, boolean routesByPairKey, Operation operation) {
        return unchecked(operation.specialize(SortWriter.class, keyOf, order, router, routesByPairKey, operation));
    }

    @Override
    public void accept(Object row) {
        try {
            Object key = keyOf.apply(row);
            int partition = router.partitionOf(routesByPairKey ? ((Pair<?, ?>) row).key() : key);
            Output out = batch;
            int start = RowFormat.begin(out);
            SortKey.write(key, row, order, encoder, out);
            int valueAt = out.position();
            encoder.write(row, out);
            RowFormat.end(out, start, valueAt);
            partitions[waiting++] = partition;
        } catch (Throwable thrown) {
            throw site.blame(thrown);
        }
        if (waiting == partitions.length || batch.position() >= MAX_BATCH_BYTES) {
            catchUp();
        }
    }

    @Override
    public void catchUp() {
        batchRows.over(batch);
        for (int row = 0; batchRows.nextInBuffer(); row++) {
            block.add(partitions[row], batchRows);
        }
        waiting = 0;
        batch.position(0);
    }

    @Override
    public Block finish() {
        catchUp();
        return block.finish();
    }
}
