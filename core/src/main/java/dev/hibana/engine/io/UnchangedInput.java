package dev.hibana.engine.io;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;

/**
 * Reads a file, provided that it is still the one that was listed. It checks again on closing, to catch a change made
 * while it was being read.
 */
public final class UnchangedInput extends FilterInputStream {
    private final FileStore store;
    private final FileStatus file;
    private boolean closed;

    public UnchangedInput(FileStore store, FileStatus file, long offset) throws IOException {
        super(open(store, file, offset));
        this.store = store;
        this.file = file;
    }

    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            super.close();
            file.requireUnchanged(store);
        }
    }

    private static InputStream open(FileStore store, FileStatus file, long offset) throws IOException {
        try {
            file.requireUnchanged(store);
            return store.open(file.path(), offset);
        } catch (AccessDeniedException e) {
            throw new InputException("Cannot read " + file.path() + ": permission denied", e);
        }
    }
}
