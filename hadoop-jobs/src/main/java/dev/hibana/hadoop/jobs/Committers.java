package dev.hibana.hadoop.jobs;

import static dev.hibana.engine.pipeline.Casts.unchecked;

import dev.hibana.hadoop.format.TaskIds;
import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/** Finds a job's output committer, which each of Hadoop's two APIs keeps in another place. */
final class Committers {
    private Committers() {}

    /** The stage that writes the output decides. */
    static boolean writesWithNewApi(JobConf job) {
        return job.getNumReduceTasks() == 0 ? job.getUseNewMapper() : job.getUseNewReducer();
    }

    static OutputCommitter ofJob(JobConf job, JobID id)
            throws IOException, InterruptedException, ClassNotFoundException {
        if (!writesWithNewApi(job)) {
            return job.getOutputCommitter();
        }
        TaskAttemptContext context =
                new TaskAttemptContextImpl(job, new TaskAttemptID(new TaskID(id, TaskType.MAP, 0), 0));
        return formatOf(context).getOutputCommitter(context);
    }

    /** Commits, outside its task, an attempt that has finished. */
    static void commitTask(JobConf job, String attempt)
            throws IOException, InterruptedException, ClassNotFoundException {
        org.apache.hadoop.mapred.TaskAttemptID id = org.apache.hadoop.mapred.TaskAttemptID.forName(attempt);
        TaskIds.actAs(job, id);
        TaskAttemptContext context = new org.apache.hadoop.mapred.TaskAttemptContextImpl(job, id);
        OutputCommitter committer =
                writesWithNewApi(job) ? formatOf(context).getOutputCommitter(context) : job.getOutputCommitter();
        committer.commitTask(context);
    }

    static OutputFormat<Object, Object> formatOf(TaskAttemptContext context) throws ClassNotFoundException {
        return unchecked(ReflectionUtils.newInstance(context.getOutputFormatClass(), context.getConfiguration()));
    }
}
