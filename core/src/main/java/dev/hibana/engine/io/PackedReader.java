package dev.hibana.engine.io;

import java.io.IOException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Reads several splits in turn, with one open at a time. */
public final class PackedReader<T> implements RowReader<T> {
    private final Format<T> format;
    private final FileStore store;
    private final Iterator<Split> splits;
    private final IoContext context;
    private @Nullable RowReader<T> current;

    public PackedReader(Format<T> format, FileStore store, Iterator<Split> splits, IoContext context) {
        this.format = format;
        this.store = store;
        this.splits = splits;
        this.context = context;
    }

    @Override
    public @Nullable T next() throws IOException {
        T row = current == null ? null : current.next();
        return row != null ? row : firstOfNextSplit();
    }

    private @Nullable T firstOfNextSplit() throws IOException {
        T row = null;
        while (row == null && splits.hasNext()) {
            close();
            current = format.open(store, splits.next(), context);
            row = current.next();
        }
        return row;
    }

    @Override
    public @Nullable String place() {
        return current == null ? null : current.place();
    }

    @Override
    public void close() throws IOException {
        RowReader<T> closing = current;
        current = null;
        if (closing != null) {
            closing.close();
        }
    }
}
