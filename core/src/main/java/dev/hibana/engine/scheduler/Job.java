package dev.hibana.engine.scheduler;

import dev.hibana.engine.lineage.Dataset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A request for the rows of some partitions of a dataset.
 *
 * @param partitions the partitions wanted, in the order of the results; not to be changed afterwards
 * @param sideEffects whether its last stage acts on the outside world, so that it gets no backup tasks and cannot be
 *     taken back
 * @param maxResultBytes the size of results past which the job fails
 * @param series the jobs with which it must agree, if an action takes several
 * @param expendable whether it is cancelled if a shuffle that it reads is lost, so that it never runs a map task
 */
@SuppressWarnings("ArrayRecordComponent") // Jobs are never compared.
public record Job(
        Dataset<?> dataset,
        int[] partitions,
        boolean sideEffects,
        long maxResultBytes,
        @Nullable JobSeries series,
        boolean expendable) {
    public Job {
        int count = dataset.partitions();
        for (int partition : partitions) {
            Objects.checkIndex(partition, count);
        }
    }

    public Job(
            Dataset<?> dataset,
            int[] partitions,
            boolean sideEffects,
            long maxResultBytes,
            @Nullable JobSeries series) {
        this(dataset, partitions, sideEffects, maxResultBytes, series, false);
    }

    public Job(Dataset<?> dataset, int[] partitions, boolean sideEffects, long maxResultBytes) {
        this(dataset, partitions, sideEffects, maxResultBytes, null);
    }
}
