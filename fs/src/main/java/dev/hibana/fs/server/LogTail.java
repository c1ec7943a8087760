package dev.hibana.fs.server;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.CRC32C;

/**
 * Tells a write that a power cut interrupted from damage, in the log's open segment. Ratis gets both wrong: it refuses to
 * start on half an entry that its padding follows, and silently drops all that comes after a damaged length.
 *
 * <p>A segment is a header, its entries, and perhaps zeros. An entry is a varint length, that many bytes, and the CRC-32C
 * of the two.
 */
final class LogTail {
    private static final int HEADER_BYTES = 8;
    private static final int SECTOR_BYTES = 512;
    private static final int LONGEST_VARINT_BYTES = 5;

    private final byte[] bytes;

    LogTail(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Drops a last entry that was never written whole, and so never acknowledged. The log must be locked, and not open. */
    static void mend(Path segments) throws IOException {
        try (DirectoryStream<Path> open = Files.newDirectoryStream(segments, "log_inprogress_*")) {
            for (Path segment : open) {
                int length = new LogTail(Files.readAllBytes(segment)).lengthToKeep(segment.toString());
                if (length < Files.size(segment)) {
                    try (FileChannel channel = FileChannel.open(segment, StandardOpenOption.WRITE)) {
                        channel.truncate(length).force(true);
                    }
                }
            }
        }
    }

    int lengthToKeep(String segment) throws IOException {
        int broken = HEADER_BYTES;
        while (isSound(broken)) {
            broken = (int) endOfEntry(broken);
        }
        int padding = bytes.length;
        while (padding > broken && bytes[padding - 1] == 0) {
            padding--;
        }
        if (padding <= broken) {
            return bytes.length;
        }
        // A disk writes whole sectors, so an interrupted entry reaches into one that is blank or missing.
        int written = Math.min(bytes.length, (padding + SECTOR_BYTES - 1) / SECTOR_BYTES * SECTOR_BYTES);
        boolean interrupted = endOfEntry(broken) > written;
        for (int later = broken + 1; interrupted && later < padding; later++) {
            interrupted = !isSound(later);
        }
        if (!interrupted) {
            throw new IOException(segment + " is damaged at byte " + broken);
        }
        return broken;
    }

    private boolean isSound(int start) {
        long end = endOfEntry(start);
        if (end > bytes.length || bytes[start] == 0) {
            return false;
        }
        int checksumAt = (int) end - Integer.BYTES;
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, start, checksumAt - start);
        return (int) checksum.getValue() == ByteBuffer.wrap(bytes).getInt(checksumAt);
    }

    /** Goes by the entry's length, which may be wrong or cut off. */
    private long endOfEntry(int start) {
        long length = 0;
        for (int i = 0; i < LONGEST_VARINT_BYTES && start + i < bytes.length; i++) {
            length |= (bytes[start + i] & 0x7FL) << (7 * i);
            if (bytes[start + i] >= 0) {
                return start + i + 1 + length + Integer.BYTES;
            }
        }
        return Long.MAX_VALUE;
    }
}
