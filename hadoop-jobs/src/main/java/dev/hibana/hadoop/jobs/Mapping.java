package dev.hibana.hadoop.jobs;

import static dev.hibana.engine.pipeline.Casts.unchecked;

import java.io.IOException;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapRunnable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.apache.hadoop.mapreduce.task.MapContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/** Runs a mapper of either API over one split. */
final class Mapping {
    private final Attempt attempt;
    private final JobConf job;
    private final Object split;
    private final TaskReporter.Count records;

    /** It comes before the output, as old formats and partitioners look in the configuration for the input's name. */
    Mapping(Attempt attempt, Split encoded) throws IOException, ClassNotFoundException {
        this.attempt = attempt;
        this.job = attempt.job;
        this.split = encoded.decode(job);
        this.records = attempt.reporter.count(TaskCounter.MAP_INPUT_RECORDS);
        if (split instanceof FileSplit file) {
            job.set(MRJobConfig.MAP_INPUT_FILE, file.getPath().toString());
            job.setLong(MRJobConfig.MAP_INPUT_START, file.getStart());
            job.setLong("mapreduce.map.input.length", file.getLength());
        }
    }

    void run(PairOutput output) throws IOException, InterruptedException, ClassNotFoundException {
        if (job.getUseNewMapper()) {
            runNew((InputSplit) split, output);
        } else {
            runOld((org.apache.hadoop.mapred.InputSplit) split, output);
        }
    }

    private void runNew(InputSplit input, PairOutput output)
            throws IOException, InterruptedException, ClassNotFoundException {
        Mapper<Object, Object, Object, Object> mapper =
                unchecked(ReflectionUtils.newInstance(attempt.context.getMapperClass(), job));
        InputFormat<Object, Object> format =
                unchecked(ReflectionUtils.newInstance(attempt.context.getInputFormatClass(), job));
        try (RecordReader<Object, Object> reader = format.createRecordReader(input, attempt.context)) {
            Mapper<Object, Object, Object, Object>.Context context = new WrappedMapper<Object, Object, Object, Object>()
                    .getMapContext(
                            new MapContextImpl<>(
                                    job, attempt.id, reader, output, attempt.committer, attempt.reporter, input) {
                                @Override
                                public boolean nextKeyValue() throws IOException, InterruptedException {
                                    return counted(reader.nextKeyValue());
                                }
                            });
            reader.initialize(input, context);
            attempt.reporter.follow(reader::getProgress);
            mapper.run(context);
        }
    }

    private void runOld(org.apache.hadoop.mapred.InputSplit input, PairOutput output) throws IOException {
        attempt.reporter.setInputSplit(input);
        try (CountingReader reader =
                new CountingReader(unchecked(job.getInputFormat().getRecordReader(input, job, attempt.reporter)))) {
            attempt.reporter.follow(reader::getProgress);
            MapRunnable<Object, Object, Object, Object> runner =
                    unchecked(ReflectionUtils.newInstance(job.getMapRunnerClass(), job));
            runner.run(reader, output, attempt.reporter);
        }
    }

    private boolean counted(boolean found) {
        attempt.workspace.checkCancelled();
        records.value += found ? 1 : 0;
        return found;
    }

    private final class CountingReader implements org.apache.hadoop.mapred.RecordReader<Object, Object> {
        private final org.apache.hadoop.mapred.RecordReader<Object, Object> reader;

        CountingReader(org.apache.hadoop.mapred.RecordReader<Object, Object> reader) {
            this.reader = reader;
        }

        @Override
        public synchronized boolean next(Object key, Object value) throws IOException {
            return counted(reader.next(key, value));
        }

        @Override
        public Object createKey() {
            return reader.createKey();
        }

        @Override
        public Object createValue() {
            return reader.createValue();
        }

        @Override
        public long getPos() throws IOException {
            return reader.getPos();
        }

        @Override
        public float getProgress() throws IOException {
            return reader.getProgress();
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
