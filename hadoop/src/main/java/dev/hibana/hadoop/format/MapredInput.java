package dev.hibana.hadoop.format;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.lib.CombineFileSplit;
import org.apache.hadoop.util.ReflectionUtils;

/** An input format of the old API. */
public record MapredInput(Class<?> format) implements InputApi {
    @Override
    public List<Described> splits(JobConf job) throws IOException {
        List<Described> splits = new ArrayList<>();
        for (InputSplit split : instance(job).getSplits(job, job.getNumMapTasks())) {
            List<Path> files = split instanceof FileSplit one
                    ? List.of(one.getPath())
                    : split instanceof CombineFileSplit many ? List.of(many.getPaths()) : List.of();
            splits.add(new Described(split, split.getLength(), split.getLocations(), files));
        }
        return splits;
    }

    @Override
    public Records open(Object split, JobConf job) throws IOException {
        return new Reader<>(instance(job).getRecordReader((InputSplit) split, job, new SilentReporter()));
    }

    private InputFormat<?, ?> instance(JobConf job) {
        return (InputFormat<?, ?>) ReflectionUtils.newInstance(format, job);
    }

    private record Reader<K, V>(RecordReader<K, V> reader, K key, V value) implements Records {
        Reader(RecordReader<K, V> reader) {
            this(reader, reader.createKey(), reader.createValue());
        }

        @Override
        public boolean advance() throws IOException {
            return reader.next(key, value);
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
