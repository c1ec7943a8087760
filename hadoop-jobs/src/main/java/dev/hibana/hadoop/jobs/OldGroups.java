package dev.hibana.hadoop.jobs;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * The groups of sorted pairs, as the old API shows them: a group keeps its first key, and the later keys are compared
 * with that one, as objects.
 */
final class OldGroups implements Iterator<Object> {
    private final SortedPairs input;
    private @Nullable Object key;
    private @Nullable Object laterKey;
    private @Nullable Object value;
    private boolean hasValue;

    OldGroups(SortedPairs input) {
        this.input = input;
    }

    boolean nextGroup() throws IOException {
        while (hasValue) {
            advance();
        }
        hasValue = input.hasRow();
        if (hasValue) {
            key = input.readKey(key);
        }
        return hasValue;
    }

    Object key() {
        return requireNonNull(key);
    }

    @Override
    public boolean hasNext() {
        return hasValue;
    }

    @Override
    public Object next() {
        if (!hasValue) {
            throw new NoSuchElementException("The key has no more values");
        }
        try {
            Object read = input.readValue(value);
            value = read;
            advance();
            return read;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void advance() throws IOException {
        if (input.grouping.equatesOnlySameBytes()) {
            input.advanceAndCompare();
            hasValue = input.continuesGroup();
            return;
        }
        input.advance();
        hasValue = input.hasRow();
        if (hasValue) {
            laterKey = input.readKey(laterKey);
            hasValue = input.grouping.equates(key(), laterKey);
        }
    }
}
