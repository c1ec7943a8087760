package dev.hibana.yarn;

import dev.hibana.HibanaException;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationResourceUsageReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/** Follows, at the resource manager, the start and the end of an application's master. */
final class MasterWatch {
    /** Even an empty queue takes a few heartbeats of its nodes to grant a container. */
    static final long USUAL_WAIT_MILLIS = 3_000;

    private static final long SHORTEST_POLL_MILLIS = 100;
    private static final long LONGEST_POLL_MILLIS = 2_000;
    private static final long END_WAIT_MILLIS = 10_000;

    private final YarnApplication application;
    private final Duration queueWait;
    private final CountDownLatch leaving;

    MasterWatch(YarnApplication application, Duration queueWait, CountDownLatch leaving) {
        this.application = application;
        this.queueWait = queueWait;
        this.leaving = leaving;
    }

    static boolean isOverdue(long waitedMillis, Duration queueWait) {
        return waitedMillis > Math.max(USUAL_WAIT_MILLIS, queueWait.toMillis());
    }

    /**
     * Returns the report that says where the master listens, or null if the driver leaves first.
     *
     * @param patient whether to wait for room however long it takes
     * @throws HibanaException if the master cannot start, or the queue has no room in time
     */
    @Nullable
    ApplicationReport awaitStart(Consumer<String> waiting, boolean patient)
            throws IOException, YarnException, InterruptedException {
        long start = System.nanoTime();
        do {
            ApplicationReport report = application.report();
            if (YarnApplication.isOver(report)) {
                throw failure(report, "could not start");
            }
            if (report.getYarnApplicationState() == YarnApplicationState.RUNNING) {
                return report;
            }
            if (isQueued(report) && millisSince(start) > USUAL_WAIT_MILLIS) {
                String obstacle = "the YARN queue '" + report.getQueue() + "' has no room to start " + application
                        + " ("
                        + Objects.toString(report.getDiagnostics(), "")
                                .replaceAll("^\\[.*?]|Details :.*", "")
                                .strip() + ")";
                if (!patient && isOverdue(millisSince(start), queueWait)) {
                    throw new HibanaException(Explanations.gaveUp(obstacle, queueWait));
                }
                waiting.accept(obstacle);
            }
        } while (pause(start));
        return null;
    }

    /**
     * Gives YARN a moment to say why the master has gone. If its node has died, YARN takes minutes to notice.
     *
     * @throws HibanaException if it is not to be replaced: someone killed the application, or this was its last chance
     */
    void awaitEnd(boolean lastChance) throws IOException, YarnException, InterruptedException {
        long start = System.nanoTime();
        ApplicationReport report = application.report();
        while (!YarnApplication.isOver(report) && millisSince(start) < END_WAIT_MILLIS && pause(start)) {
            report = application.report();
        }
        if (lastChance || report.getYarnApplicationState() == YarnApplicationState.KILLED) {
            throw failure(report, "was lost again and again");
        }
    }

    /** A master that has its container, and then fails, also holds none for a moment. */
    private static boolean isQueued(ApplicationReport report) {
        ApplicationResourceUsageReport usage = report.getApplicationResourceUsageReport();
        return report.getLaunchTime() == 0 && (usage == null || usage.getNumUsedContainers() <= 0);
    }

    private HibanaException failure(ApplicationReport report, String fate) {
        String what = report.getYarnApplicationState() == YarnApplicationState.KILLED
                ? "The YARN application " + application + " was killed. "
                : "The master of the YARN application " + application + " " + fate + ". ";
        return new HibanaException(what + Explanations.ofDiagnostics(Objects.toString(report.getDiagnostics(), "")));
    }

    /** Waits for longer the longer it has waited, and returns whether to go on. */
    private boolean pause(long start) throws InterruptedException {
        long millis = Math.min(Math.max(SHORTEST_POLL_MILLIS, millisSince(start) / 30), LONGEST_POLL_MILLIS);
        return !leaving.await(millis, TimeUnit.MILLISECONDS);
    }

    private static long millisSince(long start) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }
}
