package dev.hibana.hadoop.jobs;

import java.io.IOException;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Where a mapper, a combiner or a reducer of either API writes. It is ended by its owner, not through a context. */
abstract class PairOutput extends RecordWriter<Object, Object> implements OutputCollector<Object, Object> {
    @Override
    public final void write(Object key, Object value) throws IOException {
        collect(key, value);
    }

    @Override
    public final void close(TaskAttemptContext context) {}
}
