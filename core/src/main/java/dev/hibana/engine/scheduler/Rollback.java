package dev.hibana.engine.scheduler;

import dev.hibana.engine.lineage.Dataset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Deals with a map output or a cached partition that was computed again and came out differently, as one with random
 * keys does. Rows computed from the old output cannot be mixed with rows from the new, so all of them are thrown away.
 *
 * <p>A task that is still reading the old output could cache what it makes of it. So nothing is launched until those
 * tasks have stopped, and only then are executors told to drop the data.
 */
final class Rollback {
    static final int MOST_ROLLBACKS = 8;
    private static final String ADVICE =
            " Make its functions deterministic: for example, seed random numbers with the partition's index.";

    private final Outbox outbox;
    private final Catalog catalog;
    private final Attempts attempts;
    private final StageGraph graph;
    private final Jobs jobs;
    private final Deque<Attempt> stopping = new ArrayDeque<>();
    private final Set<Product> toDrop = new LinkedHashSet<>();

    Rollback(Outbox outbox, Catalog catalog, Attempts attempts, StageGraph graph, Jobs jobs) {
        this.outbox = outbox;
        this.catalog = catalog;
        this.attempts = attempts;
        this.graph = graph;
        this.jobs = jobs;
    }

    void begin(Stage.Mapping changed) {
        begin(changed.shuffle, changed.describe());
        changed.shuffle.markUnread();
    }

    /** The dataset itself goes too, since an executor that could not be reached may still have the old partition. */
    void begin(CachedDataset changed, Stage reader) {
        begin(changed, "a cached dataset in " + reader.describe());
    }

    private void begin(Product changed, String description) {
        // Finding sources can add to the catalog, so it comes before asking the catalog what is downstream.
        Map<Stage, List<Product>> sources = new HashMap<>();
        for (Stage stage : graph.lastStages()) {
            sources.put(stage, catalog.sourcesOf(stage.dataset));
        }
        for (Attempt attempt : attempts.all()) {
            sources.computeIfAbsent(attempt.stage, stage -> catalog.sourcesOf(stage.dataset));
        }
        Set<Product> tainted = catalog.downstreamOf(changed);
        sources.values().removeIf(products -> products.stream().noneMatch(tainted::contains));

        Change change = new Change(catalog.nextRevision(), description);
        for (Product product : tainted) {
            product.lastChange = change;
            if (product != changed || changed instanceof CachedDataset) {
                product.clear();
                toDrop.add(product);
            }
        }
        for (Attempt attempt : attempts.all()) {
            if (sources.containsKey(attempt.stage)) {
                attempts.cancel(attempt);
                stopping.add(attempt);
            }
        }
        for (Stage.Result last : new ArrayList<>(graph.lastStages())) {
            if (sources.containsKey(last)) {
                restart(last, changed, change);
            }
        }
        graph.invalidate();
    }

    private void restart(Stage.Result last, Product changed, Change change) {
        ActiveJob job = last.owner;
        JobSeries series = job.job.series();
        if ((job.job.sideEffects() && last.started) || (series != null && series.deliveredBefore(change.revision()))) {
            jobs.fail(job, rowsHaveLeft(change));
        } else if (job.rollbacks.merge(changed, 1, Integer::sum) > MOST_ROLLBACKS) {
            String message = "The output of " + change.stage() + " was lost, and came out differently when it was"
                    + " computed again. The job had already started over " + MOST_ROLLBACKS + " times.";
            jobs.fail(job, new Problem(message + ADVICE, null));
        } else {
            job.discardResults(outbox);
        }
    }

    /** Finishes a rollback if it can, and says whether tasks may be launched. */
    boolean isSettled() {
        if (!Attempts.allEnded(stopping)) {
            return false;
        }
        if (!toDrop.isEmpty()) {
            for (Product product : toDrop) {
                product.clear();
                if (product instanceof Shuffle shuffle) {
                    outbox.add(new Effect.DropShuffle(shuffle.id));
                } else if (product instanceof CachedDataset dataset) {
                    outbox.add(new Effect.DropCached(dataset.id));
                }
            }
            toDrop.clear();
            graph.invalidate();
        }
        return true;
    }

    /** The error for a job whose input has changed since an earlier job of its series delivered rows, or null. */
    static @Nullable Problem changedSinceDelivery(Catalog catalog, JobSeries series, Dataset<?> dataset) {
        if (series.deliveredBefore(catalog.revision())) {
            for (Product source : catalog.sourcesOf(dataset)) {
                Change change = source.lastChange;
                if (change != null && series.deliveredBefore(change.revision())) {
                    return rowsHaveLeft(change);
                }
            }
        }
        return null;
    }

    private static Problem rowsHaveLeft(Change change) {
        String message = "The output of " + change.stage() + " was lost, and came out differently when it was computed"
                + " again. Rows from the first output have already left the job, so going on could lose or double some.";
        return new Problem(message + ADVICE, null);
    }

    /** The stage whose output came out differently, and the catalog's revision from then on. */
    record Change(long revision, String stage) {}
}
