package dev.hibana.hadoop.jobs;

import dev.hibana.Accumulator;
import dev.hibana.Hibana;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapreduce.JobPriority;
import org.apache.hadoop.mapreduce.JobStatus;
import org.jspecify.annotations.Nullable;

/** How a job stands, from the reports of its finished tasks. The engine keeps one for each task, however often it ran. */
final class JobProgress {
    /** The client asks many times a second, and an answer goes through all the reports. */
    private static final long REFRESH_NANOS = Duration.ofSeconds(1).toNanos();

    /** A finished task, its counters as Hadoop encodes them, and its attempt's id if the driver is to commit it. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    record Report(boolean isMap, byte[] counters, @Nullable String uncommitted) {}

    private final Submission submission;
    private final Accumulator<List<Report>> reports;
    private final long startMillis = System.currentTimeMillis();
    private final String user;
    private final String name;
    private final int reducers;
    private long refreshedAt = System.nanoTime();
    private float mapped;
    private float reduced;
    private JobStatus.State state = JobStatus.State.RUNNING;
    private String failure = "";
    private long finishMillis;

    JobProgress(Submission submission, Hibana hibana) {
        this.submission = submission;
        this.reports = hibana.accumulator("counters of " + submission.id(), ArrayList::new, (all, more) -> {
            all.addAll(more);
            return all;
        });
        this.user = submission.configuration().getUser();
        this.name = submission.configuration().getJobName();
        this.reducers = submission.configuration().getNumReduceTasks();
    }

    Accumulator<List<Report>> reports() {
        return reports;
    }

    List<String> uncommittedAttempts() {
        return reports.value().stream()
                .map(Report::uncommitted)
                .filter(Objects::nonNull)
                .toList();
    }

    synchronized void end(JobStatus.State finalState, String reason) {
        refresh();
        state = finalState;
        failure = reason;
        finishMillis = System.currentTimeMillis();
    }

    synchronized JobStatus status() {
        if (state == JobStatus.State.RUNNING && System.nanoTime() - refreshedAt > REFRESH_NANOS) {
            refresh();
        }
        return new Status();
    }

    org.apache.hadoop.mapreduce.Counters counters() throws IOException {
        Counters total = new Counters();
        for (Report report : reports.value()) {
            Counters task = new Counters();
            task.readFields(new DataInputStream(new ByteArrayInputStream(report.counters())));
            total.incrAllCounters(task);
        }
        return new org.apache.hadoop.mapreduce.Counters(total);
    }

    /** Throws if the tasks together have more counters than Hadoop's limit, while the job can still be aborted. */
    void checkCounters() throws IOException {
        counters();
    }

    private void refresh() {
        List<Report> finished = reports.value();
        long maps = finished.stream().filter(Report::isMap).count();
        mapped = submission.splits().isEmpty()
                ? 1
                : (float) maps / submission.splits().size();
        reduced = (float) (finished.size() - maps) / Math.max(1, reducers);
        refreshedAt = System.nanoTime();
    }

    /** Only a subclass may set the times and the failure. */
    private final class Status extends JobStatus {
        Status() {
            super(
                    submission.id(),
                    1,
                    mapped,
                    reduced,
                    finishMillis > 0 ? 1 : 0,
                    state,
                    JobPriority.NORMAL,
                    user,
                    name,
                    submission.jobFile(),
                    "");
            setStartTime(startMillis);
            setFinishTime(finishMillis);
            setFailureInfo(failure);
        }
    }
}
