package dev.hibana.hadoop.jobs;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Leaves of Hadoop's logging its warnings, and the progress and counters that a program asks a job to print. */
final class HadoopLogs {
    private static final String JOB = "org.apache.hadoop.mapreduce.Job";

    /** A logger forgets its level once nothing refers to it. */
    private static final List<Logger> ADJUSTED = new ArrayList<>();

    private HadoopLogs() {}

    /** The user's own logging settings are left alone. */
    static synchronized void quieten() {
        if (ADJUSTED.isEmpty() && System.getProperty("java.util.logging.config.file") == null) {
            set("org.apache.hadoop", Level.WARNING);
            set(JOB, Level.INFO);
            // It has no URL and no uber mode to tell of.
            drop(JOB, "The url to track.*|.* uber mode .*");
            // Of an attempt that failed before it wrote, and of a failure that the job reports too.
            drop("org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter", "Could not delete .*/attempt_[^/]*");
            drop("org.apache.hadoop.streaming.PipeMapRed", "configuration exception");
            set("org.apache.hadoop.util.NativeCodeLoader", Level.SEVERE);
            set("org.apache.hadoop.mapreduce.JobResourceUploader", Level.SEVERE);
        }
    }

    private static void drop(String name, String messages) {
        Logger logger = Logger.getLogger(name);
        logger.setFilter(record -> !String.valueOf(record.getMessage()).matches(messages));
        ADJUSTED.add(logger);
    }

    private static void set(String name, Level level) {
        Logger logger = Logger.getLogger(name);
        logger.setLevel(level);
        ADJUSTED.add(logger);
    }
}
