package dev.hibana.hadoop.jobs;

import static dev.hibana.engine.pipeline.Casts.unchecked;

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

    static OutputFormat<Object, Object> formatOf(TaskAttemptContext context) throws ClassNotFoundException {
        return unchecked(ReflectionUtils.newInstance(context.getOutputFormatClass(), context.getConfiguration()));
    }
}
