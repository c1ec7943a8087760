package dev.hibana.engine.memory;

import dev.hibana.HibanaException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The disk behind the pool: files of equal slots, one for each spilled page.
 *
 * <p>A file is readable by its owner alone and loses its name as soon as it is open, so the operating system takes it
 * back however this process ends. Each 4 KiB sector has a checksum, which lets a reader verify a short range without
 * reading the whole page. The checksums stay in memory, so that slots line up with the operating system's pages.
 * {@link RandomAccessFile} is used because interrupting one task would close a channel for all.
 */
final class SpillFiles implements AutoCloseable {
    private static final int SECTOR_BYTES = 4 << 10;
    private static final int SLOT_BYTES = PagePool.PAGE_BYTES;
    private static final int SLOTS_PER_FILE = 4096;
    private static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(() -> new byte[SLOT_BYTES]);

    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    record Slot(Extent extent, int index, int length, int[] checksums) {
        long position(int sector) {
            return (long) index * SLOT_BYTES + (long) sector * SECTOR_BYTES;
        }
    }

    /** @param name null once the file has none */
    record Extent(RandomAccessFile file, @Nullable Path name, BitSet taken) {}

    private final Path folder;
    private final List<Extent> extents = new ArrayList<>();
    private final AtomicLong bytesWritten = new AtomicLong();
    private long bytesHeld;
    private boolean closed;

    SpillFiles(Path folder) {
        this.folder = folder;
    }

    Slot write(byte[] page, int length) {
        int[] checksums = new int[(length + SECTOR_BYTES - 1) / SECTOR_BYTES];
        for (int sector = 0; sector < checksums.length; sector++) {
            checksums[sector] = checksum(page, sector * SECTOR_BYTES, length);
        }
        Slot slot = allocate(length, checksums);
        RandomAccessFile file = slot.extent().file();
        try {
            synchronized (file) {
                file.seek(slot.position(0));
                file.write(page, 0, length);
            }
        } catch (IOException e) {
            free(slot);
            throw cannotWrite(e);
        }
        bytesWritten.addAndGet(length);
        return slot;
    }

    void read(Slot slot, int from, byte[] into, int at, int count) {
        int first = from / SECTOR_BYTES;
        int sectors = (from + count - 1) / SECTOR_BYTES - first + 1;
        int dataBytes = Math.min(sectors * SECTOR_BYTES, slot.length() - first * SECTOR_BYTES);
        byte[] stored = BUFFER.get();
        RandomAccessFile file = slot.extent().file();
        try {
            synchronized (file) {
                file.seek(slot.position(first));
                file.readFully(stored, 0, dataBytes);
            }
        } catch (IOException e) {
            throw new DataLostException("Cannot read back a scratch file in " + folder + ": " + e);
        }
        for (int sector = 0; sector < sectors; sector++) {
            if (checksum(stored, sector * SECTOR_BYTES, dataBytes) != slot.checksums()[first + sector]) {
                throw new DataLostException("A scratch file in " + folder + " is damaged: its checksum is wrong");
            }
        }
        System.arraycopy(stored, from % SECTOR_BYTES, into, at, count);
    }

    synchronized void free(Slot slot) {
        bytesHeld -= slot.length();
        slot.extent().taken().clear(slot.index());
        if (slot.extent().taken().isEmpty() && extents.remove(slot.extent())) {
            discard(slot.extent());
        }
    }

    synchronized long bytesHeld() {
        return bytesHeld;
    }

    long takeBytesWritten() {
        return bytesWritten.getAndSet(0);
    }

    @Override
    public synchronized void close() {
        closed = true;
        for (Extent extent : extents) {
            discard(extent);
        }
        extents.clear();
    }

    private synchronized Slot allocate(int length, int[] checksums) {
        if (closed) {
            throw new IllegalStateException("This Hibana has been closed");
        }
        Extent extent = extentWithRoom();
        int index = extent.taken().nextClearBit(0);
        extent.taken().set(index);
        bytesHeld += length;
        return new Slot(extent, index, length, checksums);
    }

    private Extent extentWithRoom() {
        for (Extent extent : extents) {
            if (extent.taken().nextClearBit(0) < SLOTS_PER_FILE) {
                return extent;
            }
        }
        try {
            Path path = Files.createTempFile(Files.createDirectories(folder), "hibana-", ".spill");
            RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
            // Windows does not delete a file while it is open.
            Extent extent = new Extent(file, path.toFile().delete() ? null : path, new BitSet());
            extents.add(extent);
            return extent;
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    private HibanaException cannotWrite(IOException cause) {
        return new HibanaException(
                "Cannot write to the scratch folder " + folder + " (" + cause
                        + "). Make room there, or choose another with Hibana.builder().scratchFolder(...).",
                cause);
    }

    private static void discard(Extent extent) {
        try {
            synchronized (extent.file()) {
                extent.file().close();
            }
            if (extent.name() != null) {
                Files.deleteIfExists(extent.name());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Of the sector that starts at {@code from}, which is short if the data ends within it. */
    private static int checksum(byte[] bytes, int from, int end) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, from, Math.min(SECTOR_BYTES, end - from));
        return (int) checksum.getValue();
    }
}
