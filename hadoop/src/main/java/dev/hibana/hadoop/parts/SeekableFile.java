package dev.hibana.hadoop.parts;

import dev.hibana.engine.io.FileStatus;
import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.Messages;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.jspecify.annotations.Nullable;

/** A listed file in any store, read at any place. Opening and closing it both check that it has not changed. */
public final class SeekableFile extends FSInputStream {
    private static final int BUFFER_BYTES = 64 << 10;

    private final FileStore store;
    private final FileStatus file;
    private @Nullable InputStream in;
    private @Nullable IOException storeFailure;
    private long position;
    private boolean closed;

    public SeekableFile(FileStore store, FileStatus file) throws IOException {
        file.requireUnchanged(store);
        this.store = store;
        this.file = file;
    }

    public long length() {
        return file.size();
    }

    @Override
    public void seek(long target) throws IOException {
        if (target < 0 || target > file.size()) {
            throw new EOFException(file.path() + " has no byte " + target);
        }
        if (in != null && target >= position && target - position <= BUFFER_BYTES) {
            in.skipNBytes(target - position);
        } else {
            dropStream();
        }
        position = target;
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public boolean seekToNewSource(long target) {
        return false;
    }

    @Override
    public int read() throws IOException {
        int value = position < file.size() ? stream().read() : -1;
        position += value < 0 ? 0 : 1;
        return value;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        int count = position < file.size() ? stream().read(bytes, offset, length) : -1;
        position += Math.max(0, count);
        return count;
    }

    /**
     * Words a failure of a format's library. One that the store caused may pass, so only the others end the job at once.
     *
     * @throws InputException if the file's bytes are at fault
     */
    public IOException failure(String format, Exception thrown) {
        if (thrown instanceof InputException worded) {
            throw worded;
        }
        if (storeFailure != null) {
            return new IOException("Cannot read " + file.path() + ": " + Messages.reason(storeFailure), storeFailure);
        }
        throw new InputException(file.path() + " is not " + format + ", or is cut short or damaged: " + thrown, thrown);
    }

    private InputStream stream() {
        if (in == null) {
            in = new BufferedInputStream(new FromStore(position), BUFFER_BYTES);
        }
        return in;
    }

    private void dropStream() throws IOException {
        InputStream closing = in;
        in = null;
        if (closing != null) {
            closing.close();
        }
    }

    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            dropStream();
            file.requireUnchanged(store);
        }
    }

    /** Remembers the store's failures. */
    private final class FromStore extends InputStream {
        private final long start;
        private @Nullable InputStream opened;

        FromStore(long start) {
            this.start = start;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            try {
                if (opened == null) {
                    opened = store.open(file.path(), start);
                }
                return opened.read(bytes, offset, length);
            } catch (IOException e) {
                storeFailure = e;
                throw e;
            }
        }

        @Override
        public void close() throws IOException {
            if (opened != null) {
                opened.close();
            }
        }
    }
}
