package dev.hibana.hadoop.format;

import dev.hibana.hadoop.HadoopSettings;
import java.io.InterruptedIOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobID;
import org.apache.hadoop.mapred.TaskAttemptContextImpl;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/** Puts in a configuration what Hadoop's own tasks find there about themselves. */
public final class TaskIds {
    /** The settings that are made here. */
    private static final Set<String> NAMES = Set.of(
            MRJobConfig.ID,
            MRJobConfig.TASK_ID,
            MRJobConfig.TASK_ATTEMPT_ID,
            "mapred.job.id",
            "mapred.tip.id",
            "mapred.task.id");

    private TaskIds() {}

    /** The other settings, which are the same from one run to the next. */
    static Map<String, String> leftOutOf(HadoopSettings settings) {
        Map<String, String> entries = new TreeMap<>(settings.entries());
        entries.keySet().removeAll(NAMES);
        return entries;
    }

    /** Keeps the interrupt for whoever cancelled the task. */
    static InterruptedIOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException();
    }

    static void startJob(JobConf job) {
        JobID id = new JobID(
                Long.toString(System.currentTimeMillis()),
                ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE));
        job.set(MRJobConfig.ID, id.toString());
        startTask(job, TaskType.REDUCE, 0); // The new API gives out a committer only to a task.
    }

    /** The number of the attempt is random, as it need only differ from those of the others. */
    static void startTask(JobConf job, TaskType type, int partition) {
        TaskID task = new TaskID(JobID.forName(job.get(MRJobConfig.ID)), type, partition);
        actAs(job, new TaskAttemptID(task, ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE)));
    }

    public static void actAs(JobConf job, org.apache.hadoop.mapreduce.TaskAttemptID attempt) {
        job.set(MRJobConfig.ID, attempt.getJobID().toString());
        job.set(MRJobConfig.TASK_ID, attempt.getTaskID().toString());
        job.set(MRJobConfig.TASK_ATTEMPT_ID, attempt.toString());
        job.setInt(MRJobConfig.TASK_PARTITION, attempt.getTaskID().getId());
        job.setBoolean(MRJobConfig.TASK_ISMAP, attempt.getTaskType() == TaskType.MAP);
    }

    /** Returns a context that serves both APIs, as a job's and as a task's. */
    static TaskAttemptContextImpl contextOf(JobConf job) {
        return new TaskAttemptContextImpl(job, TaskAttemptID.forName(job.get(MRJobConfig.TASK_ATTEMPT_ID)));
    }
}
