package dev.hibana.hadoop.fs;

import dev.hibana.fs.client.FileInput;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.FSExceptionMessages;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileSystem;

/** An open file, with Hadoop's rules for seeking. */
final class HibanaInput extends FSInputStream {
    /** Hadoop's readers often take a byte at a time. */
    private static final int BUFFER_BYTES = 64 << 10;

    private final FileInput file;
    private final FileSystem.Statistics statistics;
    private final ByteBuffer ahead = ByteBuffer.allocate(BUFFER_BYTES).limit(0);
    private boolean closed;

    HibanaInput(FileInput file, FileSystem.Statistics statistics) {
        this.file = file;
        this.statistics = statistics;
    }

    @Override
    public synchronized void seek(long position) throws IOException {
        requireOpen();
        if (position < 0 || position > file.length()) {
            throw new EOFException(
                    position < 0 ? FSExceptionMessages.NEGATIVE_SEEK : FSExceptionMessages.CANNOT_SEEK_PAST_EOF);
        }
        long buffered = file.position() - ahead.limit();
        if (position >= buffered && position <= file.position()) {
            ahead.position((int) (position - buffered));
        } else {
            file.seek(position);
            ahead.limit(0);
        }
    }

    @Override
    public synchronized long getPos() {
        return file.position() - ahead.remaining();
    }

    @Override
    public boolean seekToNewSource(long position) {
        return false; // The client tries the other replicas by itself.
    }

    @Override
    public synchronized int read() throws IOException {
        return fill() ? ahead.get() & 0xFF : -1;
    }

    @Override
    public synchronized int read(byte[] bytes, int offset, int length) throws IOException {
        validatePositionedReadArgs(0, bytes, offset, length);
        if (length == 0) {
            return 0;
        }
        if (!ahead.hasRemaining() && length >= BUFFER_BYTES) {
            ahead.limit(0);
            return fetch(bytes, offset, length);
        }
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, ahead.remaining());
        ahead.get(bytes, offset, count);
        return count;
    }

    @Override
    public synchronized long skip(long count) throws IOException {
        long skipped = Math.max(0, Math.min(count, file.length() - getPos()));
        seek(getPos() + skipped);
        return skipped;
    }

    @Override
    public synchronized int available() throws IOException {
        requireOpen();
        return (int) Math.min(Integer.MAX_VALUE, file.length() - getPos());
    }

    @Override
    public synchronized void close() {
        closed = true;
        file.close();
    }

    private boolean fill() throws IOException {
        requireOpen();
        if (!ahead.hasRemaining()) {
            ahead.limit(0);
            ahead.limit(Math.max(0, fetch(ahead.array(), 0, BUFFER_BYTES)));
        }
        return ahead.hasRemaining();
    }

    private int fetch(byte[] bytes, int offset, int length) throws IOException {
        int count = file.read(bytes, offset, length);
        statistics.incrementBytesRead(Math.max(0, count));
        return count;
    }

    private void requireOpen() throws IOException {
        if (closed) {
            throw new IOException(FSExceptionMessages.STREAM_IS_CLOSED);
        }
    }
}
