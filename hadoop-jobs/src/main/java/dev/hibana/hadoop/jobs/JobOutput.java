package dev.hibana.hadoop.jobs;

import static dev.hibana.engine.pipeline.Casts.unchecked;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Locale;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskCounter;

/** A task's part of the job's output, in the job's format. */
abstract class JobOutput extends PairOutput implements Closeable {
    /** @param counter counts the pairs */
    static JobOutput open(Attempt attempt, TaskCounter counter) throws IOException, InterruptedException {
        TaskReporter.Count pairs = attempt.reporter.count(counter);
        return attempt.newFormat != null
                ? ofNewApi(attempt.newFormat.getRecordWriter(attempt.context), attempt, pairs)
                : ofOldApi(attempt, pairs);
    }

    private static JobOutput ofNewApi(RecordWriter<Object, Object> writer, Attempt attempt, TaskReporter.Count pairs) {
        return new JobOutput() {
            @Override
            public void collect(Object key, Object value) throws IOException {
                attempt.workspace.checkCancelled();
                try {
                    writer.write(key, value);
                } catch (InterruptedException e) {
                    throw interrupted(e);
                }
                pairs.value++;
            }

            @Override
            public void close() throws IOException {
                try {
                    writer.close(attempt.context);
                } catch (InterruptedException e) {
                    throw interrupted(e);
                }
            }
        };
    }

    private static JobOutput ofOldApi(Attempt attempt, TaskReporter.Count pairs) throws IOException {
        JobConf job = attempt.job;
        String name =
                String.format(Locale.ROOT, "part-%05d", attempt.id.getTaskID().getId());
        org.apache.hadoop.mapred.RecordWriter<Object, Object> writer =
                unchecked(job.getOutputFormat().getRecordWriter(FileSystem.get(job), job, name, attempt.reporter));
        return new JobOutput() {
            /** The old API has a map runner that writes from several threads. */
            @Override
            public synchronized void collect(Object key, Object value) throws IOException {
                attempt.workspace.checkCancelled();
                writer.write(key, value);
                pairs.value++;
            }

            @Override
            public void close() throws IOException {
                writer.close(attempt.reporter);
            }
        };
    }

    private static IOException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        IOException failure = new InterruptedIOException();
        failure.initCause(cause);
        return failure;
    }
}
