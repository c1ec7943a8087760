package dev.hibana.fs.chunk;

import dev.hibana.fs.protocol.Blocks;
import dev.hibana.fuzz.Framing;
import dev.hibana.fuzz.Target;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** A chunk's file. A payload is a length, a checksum and the blocks. */
public final class ReplicaTarget implements Target {
    private static final long CHUNK = 7;

    private record ReadOnlyFile(ByteBuffer bytes) implements Volume.File {
        @Override
        public void read(ByteBuffer target, long position) throws IOException {
            if (position + target.remaining() > bytes.limit()) {
                throw new EOFException();
            }
            target.put(bytes.slice((int) position, target.remaining()));
        }

        @Override
        public void write(ByteBuffer source, long position) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void sync() {}

        @Override
        public void close() {}
    }

    @Override
    public List<byte[]> seeds() throws IOException {
        byte[] block = new byte[20];
        return Framing.seeds(
                ByteBuffer.allocate(Long.BYTES + block.length)
                        .putInt(block.length)
                        .putInt(Blocks.checksum(block, 0, block.length))
                        .array(),
                ReplicaTarget::withHeader);
    }

    @Override
    public boolean decodes(byte[] input) throws IOException {
        byte[] bytes = Framing.fileOf(input, ReplicaTarget::withHeader);
        Volume.File file = new ReadOnlyFile(ByteBuffer.wrap(bytes));
        Extent extent;
        try {
            extent = Extent.read(file, CHUNK);
            new ReplicaReader(file, extent, 0).verifyBlocks(Pace.UNLIMITED);
        } catch (IOException refused) {
            return false;
        }
        if (extent.length() < 0 || extent.length() > bytes.length) {
            throw new AssertionError("A file of " + bytes.length + " bytes passed as " + extent);
        }
        return true;
    }

    private static byte[] withHeader(byte[] payload) {
        ByteBuffer rest = ByteBuffer.wrap(Arrays.copyOf(payload, Math.max(Long.BYTES, payload.length)));
        ByteBuffer header = new Extent(rest.getInt(), rest.getInt()).header(CHUNK);
        return ByteBuffer.allocate(header.remaining() + rest.remaining())
                .put(header)
                .put(rest)
                .array();
    }
}
