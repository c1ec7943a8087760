package dev.hibana.engine.shuffle;

import dev.hibana.engine.codec.Keys;
import dev.hibana.engine.codec.Output;
import org.jspecify.annotations.Nullable;

/** Sends each row to the partition of its key. */
final class Scatter implements RowConsumer {
    private final KeyRouter router;
    private final BlockWriter block;

    Scatter(KeyRouter router, Operation operation) {
        this.router = router;
        this.block = operation.own(new BlockWriter(operation.workspace().pool(), router.partitions));
    }

    @Override
    public void addAll(RowScanner rows) {
        while (rows.next()) {
            add(rows);
        }
    }

    void add(RowStream row) {
        add(row, Keys.hash(row.array, row.keyAt, row.keyLength()));
    }

    void add(RowStream row, long hash) {
        block.add(router.partitionOf(row.array, row.keyAt, hash), row);
    }

    /** Adds a row from an encoded key and a value. */
    void add(byte[] array, int keyAt, int keyLength, long hash, @Nullable Object value) {
        int partition = router.partitionOf(array, keyAt, hash);
        Output out = block.bufferOf(partition);
        int start = RowFormat.begin(out);
        RowFormat.append(array, keyAt, keyLength, out);
        int valueAt = out.position();
        router.workspace.encoder().write(value, out);
        RowFormat.end(out, start, valueAt);
        block.added(partition, out.position() - start);
    }

    /** Moves all but the first {@code kept} keys of a table here, with their totals. */
    void addTotals(KeyTable keys, Totals totals, int kept) {
        for (int key = kept; key < keys.size(); key++) {
            add(keys.arrayOf(key), keys.positionOf(key), keys.lengthOf(key), keys.hashOf(key), totals.get(key));
        }
        keys.truncate(kept);
        totals.truncate(kept);
    }

    @Override
    public Block finish() {
        return block.finish();
    }
}
