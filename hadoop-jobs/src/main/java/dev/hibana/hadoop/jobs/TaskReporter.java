package dev.hibana.hadoop.jobs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.StatusReporter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;

/** A task's counters, for both APIs. Those that change with every record are plain fields until someone looks. */
final class TaskReporter extends StatusReporter implements Reporter {
    /** One of the framework's counters, without the lock that Hadoop's own take. */
    static final class Count {
        long value;
    }

    /** How far a map task has read. */
    interface Progress {
        float get() throws IOException, InterruptedException;
    }

    private final Counters counters = new Counters();
    private final Map<TaskCounter, Count> counts = new ConcurrentHashMap<>();
    private @Nullable InputSplit split;
    private Progress progress = () -> 0;

    Count count(TaskCounter counter) {
        return counts.computeIfAbsent(counter, unused -> new Count());
    }

    void setInputSplit(InputSplit split) {
        this.split = split;
    }

    void follow(Progress progress) {
        this.progress = progress;
    }

    byte[] encodeCounters() {
        updateCounts();
        return WritableUtils.toByteArray(counters);
    }

    @Override
    public Counters.Counter getCounter(Enum<?> name) {
        if (name instanceof TaskCounter) {
            updateCounts();
        }
        return counters.findCounter(name);
    }

    @Override
    public Counters.Counter getCounter(String group, String name) {
        if (group.equals(TaskCounter.class.getName())) {
            updateCounts();
        }
        return counters.findCounter(group, name);
    }

    @Override
    public void incrCounter(Enum<?> name, long amount) {
        getCounter(name).increment(amount);
    }

    @Override
    public void incrCounter(String group, String name, long amount) {
        getCounter(group, name).increment(amount);
    }

    @Override
    public InputSplit getInputSplit() {
        if (split == null) {
            throw new UnsupportedOperationException("Only a map task has an input split");
        }
        return split;
    }

    @Override
    public float getProgress() {
        try {
            return progress.get();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return 0;
        }
    }

    /** Hibana gives a task no time limit, so it need not show that it is alive. */
    @Override
    public void progress() {}

    @Override
    public void setStatus(String status) {}

    private void updateCounts() {
        counts.forEach((name, count) -> counters.findCounter(name).setValue(count.value));
    }
}
