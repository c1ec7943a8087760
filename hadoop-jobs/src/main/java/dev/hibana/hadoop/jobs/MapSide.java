package dev.hibana.hadoop.jobs;

import dev.hibana.engine.lineage.ShuffleWrite;
import dev.hibana.engine.lineage.Step;
import dev.hibana.engine.shuffle.Block;
import dev.hibana.engine.shuffle.KeyRouter;
import dev.hibana.engine.shuffle.ShuffleWriter;
import dev.hibana.engine.shuffle.SortedBlockWriter;
import org.apache.hadoop.mapreduce.TaskType;
import org.jspecify.annotations.Nullable;

/** Runs a job's mapper over a split, and writes the shuffle. */
record MapSide(JobPlan plan, int reducers) implements ShuffleWrite {
    /** The job's partitioner places the rows, so this only tells how many partitions there are. */
    @Override
    public KeyRouter router(Step step) {
        return KeyRouter.hashing(reducers, step.workspace());
    }

    /** A mapper may write files of its own through the job's committer, or anything else. */
    @Override
    public boolean hasSideEffects() {
        return true;
    }

    @Override
    public ShuffleWriter<Split> open(Step step, KeyRouter router) {
        return new ShuffleWriter<>() {
            private @Nullable MapOutput output;

            @Override
            public void accept(Split split) {
                Attempt.run(plan, TaskType.MAP, step, attempt -> {
                    Mapping mapping = new Mapping(attempt, split);
                    MapOutput opened = step.own(new MapOutput(attempt));
                    output = opened;
                    mapping.run(opened);
                    opened.flush();
                });
            }

            @Override
            public Block finish() {
                return output != null ? output.finish() : SortedBlockWriter.emptyBlock(step.workspace());
            }
        };
    }
}
