package dev.hibana.hadoop.parts;

import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.RowReader;
import dev.hibana.engine.io.Split;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of a split that a library reads, with its failures worded and the file closed whatever happens. */
public final class SplitReader<T> implements RowReader<T> {
    /** A library's reader. */
    public interface Rows<T> extends Closeable {
        /** Returns null at the end. */
        @Nullable
        T next() throws IOException;
    }

    /** Starts a library's reader. */
    public interface Opener<T> {
        Rows<T> open(SeekableFile file) throws IOException;
    }

    private final String format;
    private final String path;
    private final SeekableFile file;
    private final Rows<T> rows;

    /** The format is named as in "x is not an Avro file". */
    public SplitReader(String format, FileStore store, Split split, Opener<T> opener) throws IOException {
        this.format = format;
        this.path = split.path();
        this.file = new SeekableFile(store, split.file());
        try {
            this.rows = opener.open(file);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw file.failure(format, e);
        }
    }

    @Override
    public @Nullable T next() throws IOException {
        try {
            return rows.next();
        } catch (IOException | RuntimeException e) {
            throw file.failure(format, e);
        }
    }

    @Override
    public String place() {
        return path;
    }

    @Override
    public void close() throws IOException {
        try (file) {
            rows.close();
        }
    }
}
