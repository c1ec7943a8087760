package dev.hibana.engine.executor;

import static dev.hibana.engine.pipeline.Casts.unchecked;
import static java.util.Objects.requireNonNull;

import dev.hibana.StorageLevel;
import dev.hibana.TaskMetrics;
import dev.hibana.engine.cache.Keeper;
import dev.hibana.engine.cache.KeptPartition;
import dev.hibana.engine.cache.PartitionCache;
import dev.hibana.engine.cache.PartitionId;
import dev.hibana.engine.cache.Rows;
import dev.hibana.engine.lineage.Operator;
import dev.hibana.engine.memory.DataLostException;
import dev.hibana.engine.operators.MapPartitions;
import dev.hibana.engine.pipeline.Cursor;
import dev.hibana.engine.pipeline.DecodedRows;
import dev.hibana.engine.pipeline.Sink;
import dev.hibana.engine.pipeline.Site;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A task's use of the cache. What it computes for persisted datasets is published only if the whole task succeeds, so
 * a partition is never cached without its counters having been reported.
 */
final class TaskCache implements AutoCloseable {
    private final TaskRun run;
    private final Map<PartitionId, KeptPartition> computed = new LinkedHashMap<>();
    private final Map<PartitionId, Long> checksums = new LinkedHashMap<>();
    private int hits;
    private long bytesRead;

    TaskCache(TaskRun run) {
        this.run = run;
    }

    /** Reads a persisted partition, or else fetches or computes it and keeps its rows as they go by. */
    <T> Cursor open(int dataset, StorageLevel level, Operator<T> operator, RunningStep step, Sink<T> out) {
        PartitionId id = new PartitionId(dataset, step.partition());
        KeptPartition kept = find(id);
        if (kept != null) {
            hits++;
            bytesRead += kept.bytes();
            return read(id, step.own(kept), step, out);
        }
        if (level != StorageLevel.OBJECTS && run.inputs.wasLost(id)) {
            // Restored first and then read, so that a new executor compiles now the code that later passes will run.
            run.workspace.drain(fill(id, level, operator, step, row -> {}));
            step.end();
            return read(id, step.own(requireNonNull(find(id))), step, out);
        }
        return fill(id, level, operator, step, out);
    }

    private <T> Cursor fill(PartitionId id, StorageLevel level, Operator<T> operator, RunningStep step, Sink<T> out) {
        Keeper keeper = step.own(Keeper.at(level, id.dataset(), run.workspace));
        Sink<T> keeping = unchecked(step.specialize(Keeping.class, keeper, step.site(), out));
        // A fetched partition is kept too, so that data spreads back onto the replacement for a lost executor.
        Rows fetched = run.inputs.cachedElsewhere(id, run.workspace);
        hits += fetched == null ? 0 : 1;
        bytesRead += fetched == null ? 0 : fetched.bytes();
        Cursor rows =
                fetched == null ? run.compute(operator, step, keeping) : decode(id, step.own(fetched), step, keeping);
        return () -> {
            if (rows.advance()) {
                return true;
            }
            KeptPartition whole = keeper.finish();
            if (fetched == null && whole instanceof KeptPartition.Encoded encoded) {
                checksums.put(id, encoded.rows().blob().checksum());
            }
            KeptPartition replaced = whole == null ? null : computed.put(id, whole);
            if (replaced != null) {
                replaced.close();
            }
            return false;
        };
    }

    /** Hands what was computed to the executor's cache, and says what that was. */
    List<PartitionId> publish() {
        List<PartitionId> published = List.copyOf(computed.keySet());
        for (PartitionId id : published) {
            run.executor.cache().put(id, requireNonNull(computed.remove(id)));
        }
        return published;
    }

    /** Of the partitions that are still to be published. */
    List<TaskMetrics.Cached> sizes() {
        if (computed.isEmpty()) {
            return List.of();
        }
        List<TaskMetrics.Cached> sizes = new ArrayList<>();
        for (Map.Entry<PartitionId, KeptPartition> each : computed.entrySet()) {
            sizes.add(new TaskMetrics.Cached(
                    each.getKey().dataset(),
                    each.getKey().partition(),
                    each.getValue().bytes()));
        }
        return List.copyOf(sizes);
    }

    long bytesRead() {
        return bytesRead;
    }

    Map<PartitionId, Long> checksums() {
        return checksums;
    }

    int hits() {
        return hits;
    }

    @Override
    public void close() {
        for (KeptPartition unpublished : computed.values()) {
            unpublished.close();
        }
    }

    private @Nullable KeptPartition find(PartitionId id) {
        KeptPartition own = computed.get(id);
        return own != null ? PartitionCache.viewOf(own) : run.executor.cache().open(id);
    }

    private Cursor read(PartitionId id, KeptPartition kept, RunningStep step, Sink<?> out) {
        if (kept instanceof KeptPartition.Live live) {
            return (Cursor)
                    step.specialize(MapPartitions.Iterating.class, live.rows().iterator(), step.rowsPerAdvance(), out);
        }
        return decode(id, ((KeptPartition.Encoded) kept).rows(), step, out);
    }

    private Cursor decode(PartitionId id, Rows rows, RunningStep step, Sink<?> out) {
        Rows.Reader reader = rows.reader(run.workspace.decoder());
        DecodedRows.Chunks chunks = in -> {
            try {
                return reader.nextChunk(in);
            } catch (DataLostException e) {
                // The task's next attempt then computes the partition again.
                run.executor.cache().drop(id);
                throw e;
            }
        };
        return (Cursor) step.specialize(DecodedRows.class, chunks, run.workspace.decoder(), step.rowsPerAdvance(), out);
    }

    static final class Keeping implements Sink<Object> {
        private final Keeper keeper;
        private final Site site;
        private final Sink<Object> out;

        Keeping(Keeper keeper, Site site, Sink<Object> out) {
            this.keeper = keeper;
            this.site = site;
            this.out = out;
        }

        @Override
        public void accept(Object row) {
            Object kept;
            try {
                kept = keeper.keep(row);
            } catch (RuntimeException thrown) {
                throw site.blame(thrown);
            }
            out.accept(kept);
        }
    }
}
