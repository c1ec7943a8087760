package dev.hibana.fs.chunk;

import static dev.hibana.fs.protocol.Blocks.BLOCK_BYTES;

import dev.hibana.fs.protocol.Blocks;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * How much of a replica there is, and the layout of its file: a header with this extent, then the blocks, each whole one
 * followed by its checksum. The checksum of a last, partial block is in the header, which lies in one sector and so is
 * replaced in one step. Nothing else in the file is ever written twice.
 */
record Extent(int length, int tailChecksum) {
    static final Extent EMPTY = new Extent(0, 0);

    private static final int MAGIC = 0x4842434B; // HBCK
    private static final int VERSION = 1;
    private static final int CHECKED_BYTES = 24;
    private static final int HEADER_BYTES = CHECKED_BYTES + Integer.BYTES;

    /** Returns where in the file a byte of the chunk is. */
    static long placeOf(int position) {
        return HEADER_BYTES + (long) position + (long) (position / BLOCK_BYTES) * Integer.BYTES;
    }

    static Extent read(Volume.File file, long chunk) throws IOException {
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
        file.read(header, 0);
        Extent extent = new Extent(header.getInt(16), header.getInt(20));
        if (extent.length() < 0 || !header.flip().equals(extent.header(chunk))) {
            throw new IOException("the replica's header is damaged");
        }
        return extent;
    }

    ByteBuffer header(long chunk) {
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
        header.putInt(MAGIC).putInt(VERSION).putLong(chunk).putInt(length).putInt(tailChecksum);
        return header.putInt(Blocks.checksum(header.array(), 0, CHECKED_BYTES)).flip();
    }
}
