package dev.hibana.hadoop.format;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** An input format of either of Hadoop's APIs. */
public interface InputApi {
    Class<?> format();

    List<Described> splits(JobConf job) throws IOException, InterruptedException;

    Records open(Object split, JobConf job) throws IOException, InterruptedException;

    /** One of the format's own splits, with the files that it reads as far as they can be told. */
    record Described(Object split, long bytes, List<String> hosts, List<Path> files) {
        Described(Object split, long bytes, String @Nullable [] hosts, List<Path> files) {
            this(split, bytes, hosts == null ? List.of() : List.of(hosts), files);
        }
    }

    /** A reader that may give the same objects each time. */
    interface Records extends Closeable {
        boolean advance() throws IOException, InterruptedException;

        Object key() throws IOException, InterruptedException;

        Object value() throws IOException, InterruptedException;
    }
}
