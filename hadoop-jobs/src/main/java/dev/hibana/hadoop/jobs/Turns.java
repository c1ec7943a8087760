package dev.hibana.hadoop.jobs;

import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.hadoop.mapred.JobConf;

/** Whether a job's tasks run one at a time in each JVM, as they do on Hadoop's local runner. */
record Turns(boolean needed) {
    static final String THREAD_SAFE = "hibana.tasks.thread-safe";

    private static final Logger LOG = System.getLogger(Turns.class.getName());

    /** One for all jobs, since they share their classes. */
    private static final ReentrantLock TURN = new ReentrantLock(true);

    static Turns of(JobConf job) throws IOException {
        String field = job.getBoolean(THREAD_SAFE, false) ? null : SharedStatics.firstOf(job);
        if (field != null) {
            LOG.log(
                    Level.WARNING,
                    "Tasks may change the static field " + field + ", so each JVM runs one at a time, and a task sees"
                            + " what earlier ones left there. Make the field an instance's; or, if threads can share"
                            + " all of the job's static fields, set " + THREAD_SAFE + "=true.");
        }
        return new Turns(field != null);
    }

    void run(Attempt attempt, Attempt.Work work) throws Exception {
        if (!needed) {
            work.run(attempt);
            return;
        }
        TURN.lockInterruptibly();
        try {
            work.run(attempt);
        } finally {
            TURN.unlock();
        }
    }
}
