package dev.hibana.hadoop.jobs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.NoSuchElementException;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.task.TaskInputOutputContextImpl;
import org.jspecify.annotations.Nullable;

/** The groups of sorted pairs, as the new API shows them: the key changes with each value, and both are reused. */
final class GroupContext extends TaskInputOutputContextImpl<Object, Object, Object, Object>
        implements ReduceContext<Object, Object, Object, Object> {
    private final SortedPairs input;
    private final TaskReporter.Count groups;
    private final Values values = new Values();
    private @Nullable Object key;
    private @Nullable Object value;

    /** Whether the current value is its group's first, which was read with the key and has yet to be handed out. */
    private boolean holdsFirstValue;

    GroupContext(Attempt attempt, SortedPairs input, TaskReporter.Count groups, PairOutput output) {
        super(attempt.job, attempt.id, output, attempt.committer, attempt.reporter);
        this.input = input;
        this.groups = groups;
    }

    @Override
    public boolean nextKey() throws IOException {
        while (input.continuesGroup()) {
            nextKeyValue();
        }
        if (!input.hasRow()) {
            return false;
        }
        groups.value++;
        return nextKeyValue();
    }

    @Override
    public boolean nextKeyValue() throws IOException {
        if (!input.hasRow()) {
            key = null;
            value = null;
            return false;
        }
        holdsFirstValue = !input.continuesGroup();
        key = input.readKey(key);
        value = input.readValue(value);
        input.advanceAndCompare();
        return true;
    }

    @Override
    public @Nullable Object getCurrentKey() {
        return key;
    }

    @Override
    public @Nullable Object getCurrentValue() {
        return value;
    }

    @Override
    public Iterable<Object> getValues() {
        return () -> values;
    }

    private final class Values implements ReduceContext.ValueIterator<Object> {
        @Override
        public boolean hasNext() {
            return holdsFirstValue || input.continuesGroup();
        }

        @Override
        public @Nullable Object next() {
            if (holdsFirstValue) {
                holdsFirstValue = false;
                return value;
            }
            if (!input.continuesGroup()) {
                throw new NoSuchElementException("The key has no more values");
            }
            try {
                nextKeyValue();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return value;
        }

        @Override
        public void mark() {
            throw Unsupported.call("MarkableIterator");
        }

        @Override
        public void reset() {
            throw Unsupported.call("MarkableIterator");
        }

        @Override
        public void clearMark() {}

        @Override
        public void resetBackupStore() {}
    }
}
