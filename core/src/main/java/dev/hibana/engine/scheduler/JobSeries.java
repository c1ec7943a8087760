package dev.hibana.engine.scheduler;

import dev.hibana.engine.pipeline.Site;
import org.jspecify.annotations.Nullable;

/**
 * Ties together the jobs of one action that fetches a dataset piece by piece. Once one of them has delivered rows, a
 * later one fails rather than mix them with rows from a shuffle that has since come out differently.
 */
public final class JobSeries {
    final @Nullable Site action;
    private long firstRevision = Long.MAX_VALUE;

    /** For an action that adds an operator of its own, by whose name the jobs then go. */
    public JobSeries() {
        this(null);
    }

    /** For an action that fetches a dataset as it is. */
    public JobSeries(@Nullable Site action) {
        this.action = action;
    }

    void delivered(long revision) {
        firstRevision = Math.min(firstRevision, revision);
    }

    /** Some of its rows came from a journal, and so from before anything that this scheduler has seen. */
    public void deliveredByAnEarlierRun() {
        delivered(0);
    }

    boolean deliveredBefore(long revision) {
        return firstRevision < revision;
    }
}
