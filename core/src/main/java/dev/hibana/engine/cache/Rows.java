package dev.hibana.engine.cache;

import dev.hibana.engine.codec.Decoder;
import dev.hibana.engine.codec.Encoder;
import dev.hibana.engine.codec.Input;
import dev.hibana.engine.codec.Output;
import dev.hibana.engine.memory.Blob;
import dev.hibana.engine.pipeline.DecodedRows;
import dev.hibana.engine.pipeline.Sink;
import dev.hibana.engine.pipeline.Workspace;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A partition's rows, encoded in pages of the pool.
 *
 * <p>The bytes are a series of chunks: a four-byte length, and then that many bytes of whole values.
 */
public final class Rows implements AutoCloseable {
    private static final int CHUNK_BYTES = 16 << 10;
    private static final int PAGE_MARGIN = 512;
    private static final VarHandle LENGTH = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final Blob blob;

    /** Takes over a blob that a {@link Writer} filled, here or in another JVM. */
    public Rows(Blob blob) {
        this.blob = blob;
    }

    public Blob blob() {
        return blob;
    }

    public long bytes() {
        return blob.length();
    }

    public Reader reader(Decoder decoder) {
        return new Reader(blob, decoder);
    }

    @Override
    public void close() {
        blob.close();
    }

    /** Encodes rows as they come. Closing it before {@link #finish} discards them. */
    public static final class Writer implements Sink<Object>, AutoCloseable {
        private final Blob.Writer blob;
        private final Encoder encoder;
        private final Output chunk = new Output(64);
        private int chunkBytes = CHUNK_BYTES;
        private int lastRowAt;

        public Writer(Blob.Writer blob, Encoder encoder) {
            this.blob = blob;
            this.encoder = encoder;
            chunk.writeInt(0);
        }

        @Override
        public void accept(Object row) {
            lastRowAt = chunk.position();
            encoder.write(row, chunk);
            if (chunk.position() >= chunkBytes) {
                flush();
            }
        }

        /** A flush leaves the last row's bytes where they were. */
        Object decodeLast(Workspace workspace) {
            return workspace.decode(chunk.array(), lastRowAt);
        }

        public long bytes() {
            return blob.length();
        }

        public Rows finish() {
            if (chunk.position() > Integer.BYTES) {
                flush();
            }
            return new Rows(blob.finish());
        }

        @Override
        public void close() {
            blob.close();
        }

        private void flush() {
            LENGTH.set(chunk.array(), 0, chunk.position() - Integer.BYTES);
            blob.expectRowsOf(chunk.position());
            blob.append(chunk.array(), 0, chunk.position());
            chunk.position(Integer.BYTES);
            // A chunk that spans two pages is copied before it is read, so that one is kept short.
            int left = blob.leftInPage();
            chunkBytes = left > 2 * PAGE_MARGIN ? Math.min(CHUNK_BYTES, left - PAGE_MARGIN) : left;
        }
    }

    /** Decodes the rows in order, each into fresh objects. */
    public static final class Reader {
        private final Blob blob;
        private final Decoder decoder;
        private final Input input = new Input();
        private byte[] buffer = new byte[Output.SLACK];
        private int chunkEnd;
        private long position;

        private Reader(Blob blob, Decoder decoder) {
            this.blob = blob;
            this.decoder = decoder;
            input.reset(buffer, 0);
        }

        public boolean hasNext() {
            return input.position() < chunkEnd || nextChunk();
        }

        /** Only after {@link #hasNext} has returned true. */
        public @Nullable Object next() {
            return decoder.read(input);
        }

        /** As {@link DecodedRows.Chunks#next}, for a caller that decodes by itself. */
        public int nextChunk(Input in) {
            if (!nextChunk()) {
                return 0;
            }
            in.reset(input.array(), input.position());
            return chunkEnd;
        }

        private boolean nextChunk() {
            if (position == blob.length()) {
                return false;
            }
            // Each chunk is read with the next one's length, so that a chunk on disk costs one read.
            if (position == 0) {
                blob.read(0, buffer, 0, Integer.BYTES);
                position = Integer.BYTES;
            }
            int length = (int) LENGTH.get(input.array(), chunkEnd);
            int count = (int) Math.min(length + (long) Integer.BYTES, blob.length() - position);
            byte[] page = blob.lend(position, count + Output.SLACK);
            if (page != null) {
                input.reset(page, Blob.indexInPage(position));
            } else {
                if (buffer.length < count + Output.SLACK) {
                    buffer = new byte[count + Math.min(count, CHUNK_BYTES) / 8 + Output.SLACK];
                }
                blob.read(position, buffer, 0, count);
                input.reset(buffer, 0);
            }
            chunkEnd = input.position() + length;
            position += count;
            return true;
        }
    }
}
