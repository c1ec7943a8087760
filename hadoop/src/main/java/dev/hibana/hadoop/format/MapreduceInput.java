package dev.hibana.hadoop.format;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/** An input format of the new API. */
public record MapreduceInput(Class<?> format) implements InputApi {
    @Override
    public List<Described> splits(JobConf job) throws IOException, InterruptedException {
        List<Described> splits = new ArrayList<>();
        for (InputSplit split : instance(job).getSplits(new JobContextImpl(job, new JobID()))) {
            List<Path> files = split instanceof FileSplit one
                    ? List.of(one.getPath())
                    : split instanceof CombineFileSplit many ? List.of(many.getPaths()) : List.of();
            splits.add(new Described(split, split.getLength(), split.getLocations(), files));
        }
        return splits;
    }

    @Override
    public Records open(Object split, JobConf job) throws IOException, InterruptedException {
        TaskAttemptContext task = TaskIds.contextOf(job);
        RecordReader<?, ?> reader = instance(job).createRecordReader((InputSplit) split, task);
        reader.initialize((InputSplit) split, task);
        return new Reader(reader);
    }

    private InputFormat<?, ?> instance(JobConf job) {
        return (InputFormat<?, ?>) ReflectionUtils.newInstance(format, job);
    }

    private record Reader(RecordReader<?, ?> reader) implements Records {
        @Override
        public boolean advance() throws IOException, InterruptedException {
            return reader.nextKeyValue();
        }

        @Override
        public Object key() throws IOException, InterruptedException {
            return reader.getCurrentKey();
        }

        @Override
        public Object value() throws IOException, InterruptedException {
            return reader.getCurrentValue();
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
