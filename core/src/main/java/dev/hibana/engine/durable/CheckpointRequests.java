package dev.hibana.engine.durable;

import dev.hibana.HibanaException;
import dev.hibana.engine.io.Messages;
import dev.hibana.engine.jobs.JobRunner;
import dev.hibana.engine.lineage.Dataset;
import dev.hibana.engine.stored.StoredParts;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Picks the moment to write each checkpoint that the program has asked for. The dataset is cached meanwhile, and is
 * written once the program's own jobs have computed it, so that nothing is computed twice.
 */
public final class CheckpointRequests {
    private static final long POLL_MILLIS = 50;

    /** Jobs that leave a dataset partly computed, as {@code take} does, hold up its checkpoint for only so many. */
    private static final int PATIENCE_IN_JOBS = 8;

    private final JobRunner runner;
    private final WrittenCheckpoints written;
    private final CheckpointFolders folders;
    private final @Nullable ResumableRun run;
    private final Consumer<Dataset<?>> prepare;
    private final Background background = new Background("hibana-checkpoints");

    /** By the dataset's id, and so parents first. */
    private final Map<Integer, Request> pending = new ConcurrentSkipListMap<>();

    /** The datasets that are cached only for their checkpoint's sake. */
    private final Map<Integer, WeakReference<Dataset<?>>> borrowed = new ConcurrentHashMap<>();

    private final AtomicInteger jobsRunning = new AtomicInteger();
    private final AtomicBoolean polling = new AtomicBoolean();
    private volatile long lastJobEnded = System.nanoTime();
    private volatile boolean stopping;

    private static final class Request {
        final WeakReference<Dataset<?>> dataset;
        final AtomicInteger jobsSinceUse = new AtomicInteger();
        final AtomicBoolean lookedForInJournal = new AtomicBoolean();

        /** An earlier attempt of the run had gone past it, so it is not worth computing for its own sake. */
        volatile boolean overtaken;

        volatile boolean failed;

        Request(Dataset<?> dataset) {
            this.dataset = new WeakReference<>(dataset);
        }
    }

    CheckpointRequests(
            JobRunner runner,
            WrittenCheckpoints written,
            CheckpointFolders folders,
            @Nullable ResumableRun run,
            Consumer<Dataset<?>> prepare) {
        this.runner = runner;
        this.written = written;
        this.folders = folders;
        this.run = run;
        this.prepare = prepare;
    }

    /** Asks for a checkpoint, and has the dataset cached until then if it is not persisted. */
    public void request(Dataset<?> dataset, Runnable cache) {
        if (isWritten(dataset) || pending.containsKey(dataset.id())) {
            return;
        }
        if (dataset.level() == null) {
            cache.run();
            borrowed.put(dataset.id(), new WeakReference<>(dataset));
        }
        pending.putIfAbsent(dataset.id(), new Request(dataset));
        poll();
    }

    public boolean isWritten(Dataset<?> dataset) {
        return written.find(dataset) != null;
    }

    /** The program persists a dataset. Returns whether its present level was only borrowed, and so may be changed. */
    public boolean handOverCache(Dataset<?> dataset) {
        return borrowed.remove(dataset.id()) != null;
    }

    /** The program unpersists a dataset. Returns whether that is to wait until its checkpoint has been written. */
    public boolean takeOverCache(Dataset<?> dataset) {
        boolean needed = pending.containsKey(dataset.id());
        if (needed) {
            borrowed.put(dataset.id(), new WeakReference<>(dataset));
        }
        return needed;
    }

    /** Words a dataset's state for {@code explain()}. */
    public String describe(Dataset<?> dataset) {
        StoredParts stored = written.find(dataset);
        if (stored != null) {
            return " [checkpointed on request, in " + stored.folder() + "]";
        }
        return pending.containsKey(dataset.id()) ? " [to be checkpointed on request]" : "";
    }

    /** Writes all that are pending, on this thread. */
    public void writeAll() {
        for (Request request : List.copyOf(pending.values())) {
            Dataset<?> dataset = request.dataset.get();
            if (dataset != null) {
                prepare.accept(dataset);
                resume(request, dataset);
                if (!request.overtaken) {
                    write(request, dataset);
                }
            }
        }
        if (run != null) {
            run.countUpToCheckpoints();
        }
        tidy();
    }

    /** Takes up the checkpoints that an earlier attempt of the run wrote, of the datasets that jobs have now met. */
    void resumeAll() {
        for (Request request : pending.values()) {
            Dataset<?> dataset = request.dataset.get();
            if (dataset != null && dataset.isPrepared()) {
                resume(request, dataset);
            }
        }
    }

    void jobStarted() {
        jobsRunning.incrementAndGet();
        poll();
    }

    void jobEnded() {
        lastJobEnded = System.nanoTime();
        jobsRunning.decrementAndGet();
        for (Request request : pending.values()) {
            Dataset<?> dataset = request.dataset.get();
            if (dataset != null && dataset.isPrepared()) {
                request.jobsSinceUse.incrementAndGet();
            }
        }
        tidy();
        poll();
    }

    boolean hasJobsRunning() {
        return jobsRunning.get() > 0;
    }

    /** From now on, failures are those of closing. */
    void stop() {
        stopping = true;
    }

    void close() {
        background.close();
    }

    void abandon() {
        stop();
        background.abandon();
    }

    private void poll() {
        if (!pending.isEmpty() && !polling.getAndSet(true)) {
            background.runLater(POLL_MILLIS, this::writeThoseDue);
        }
    }

    private void writeThoseDue() {
        polling.set(false);
        pending.values().removeIf(request -> request.dataset.refersTo(null));
        for (Request request : pending.values()) {
            Dataset<?> dataset = request.dataset.get();
            try {
                if (dataset != null && !request.failed && isDue(request, dataset)) {
                    resume(request, dataset);
                    write(request, dataset);
                    tidy();
                }
            } catch (RuntimeException e) {
                if (stopping) {
                    return;
                }
                Background.warn("The lineage of " + dataset + " stays, as its checkpoint failed: " + e.getMessage());
            }
        }
        if (hasJobsRunning() || pending.values().stream().anyMatch(CheckpointRequests::isWaitingForAPause)) {
            poll();
        }
    }

    private boolean isDue(Request request, Dataset<?> dataset) {
        if (runner.cachedPartitions(dataset.id()) == dataset.partitions()) {
            return true;
        }
        boolean paused = !hasJobsRunning() && System.nanoTime() - lastJobEnded > 4 * POLL_MILLIS * 1_000_000;
        return isWaitingForAPause(request) && (paused || request.jobsSinceUse.get() > PATIENCE_IN_JOBS);
    }

    private static boolean isWaitingForAPause(Request request) {
        return !request.overtaken && !request.failed && request.jobsSinceUse.get() > 0;
    }

    private void resume(Request request, Dataset<?> dataset) {
        if (run == null || request.lookedForInJournal.get()) {
            return;
        }
        synchronized (request) {
            if (!request.lookedForInJournal.getAndSet(true) && run.wasCheckpointed(dataset)) {
                request.overtaken = !run.resumeCheckpoint(dataset, stored -> written.cut(dataset, stored));
                if (!request.overtaken) {
                    pending.remove(dataset.id());
                }
            }
        }
    }

    /** A request that fails is tried again only by {@link #writeAll}, so that it reports the failure. */
    private void write(Request request, Dataset<?> dataset) {
        synchronized (request) {
            if (!pending.containsKey(dataset.id())) {
                return;
            }
            try {
                StoredParts stored = written.write(dataset);
                if (run != null) {
                    run.recordCheckpoint(dataset, stored.folder());
                }
                written.cut(dataset, stored);
                pending.remove(dataset.id());
            } catch (IOException e) {
                request.failed = true;
                throw new HibanaException("Cannot checkpoint " + dataset + ": " + Messages.reason(e), e);
            } catch (RuntimeException e) {
                request.failed = true;
                throw e;
            }
        }
    }

    private void tidy() {
        for (String folder : written.takeUnreachable()) {
            background.run(() -> folders.remove(folder));
        }
        // Tasks that were launched before a cut still count on the cache.
        if (!hasJobsRunning()) {
            borrowed.forEach((id, reference) -> {
                Dataset<?> dataset = reference.get();
                if (!pending.containsKey(id) && borrowed.remove(id) != null && dataset != null) {
                    dataset.level(null);
                    runner.forgetCached(id);
                }
            });
        }
    }
}
