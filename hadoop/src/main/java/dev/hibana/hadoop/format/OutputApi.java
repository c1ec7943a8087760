package dev.hibana.hadoop.format;

import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.jspecify.annotations.Nullable;

/** An output format of either of Hadoop's APIs. */
public interface OutputApi {
    /** Refuses an output that exists or is ill described. */
    void check(JobConf job) throws IOException, InterruptedException;

    /** Starts the task that the configuration names. */
    Task start(JobConf job) throws IOException, InterruptedException;

    /** A format's committer and writer, which for some formats must come from one instance of it. */
    interface Task {
        OutputCommitter committer() throws IOException, InterruptedException;

        /** The old API is told the name of its file. */
        Records open(String name) throws IOException, InterruptedException;
    }

    /** A record writer. */
    interface Records {
        void write(@Nullable Object key, @Nullable Object value) throws IOException, InterruptedException;

        void finish() throws IOException, InterruptedException;
    }
}
