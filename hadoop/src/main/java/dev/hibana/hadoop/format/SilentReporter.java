package dev.hibana.hadoop.format;

import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.Reporter;

/** Reports to nobody. Hadoop's own such reporter gives null for a counter, which formats do not expect. */
final class SilentReporter implements Reporter {
    private final Counters counters = new Counters();

    @Override
    public Counters.Counter getCounter(Enum<?> name) {
        return counters.findCounter(name);
    }

    @Override
    public Counters.Counter getCounter(String group, String name) {
        return counters.findCounter(group, name);
    }

    @Override
    public void incrCounter(Enum<?> name, long amount) {}

    @Override
    public void incrCounter(String group, String name, long amount) {}

    @Override
    public void setStatus(String status) {}

    @Override
    public void progress() {}

    @Override
    public float getProgress() {
        return 0;
    }

    @Override
    public InputSplit getInputSplit() {
        throw new UnsupportedOperationException("There is no map task");
    }
}
