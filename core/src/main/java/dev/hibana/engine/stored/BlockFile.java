package dev.hibana.engine.stored;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.hibana.engine.codec.Output;
import dev.hibana.engine.io.FileStore;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The framing of every stored file. Its numbers are big-endian:
 *
 * <pre>
 * file  = "HIBANADS" version:int block* end
 * block = length:int ~length:int checksum:int payload
 * end   = a block of length 0
 * </pre>
 *
 * Each checksum is the CRC-32C of the file's number and all its payloads so far, so a block that is intact but in the
 * wrong place fails too.
 */
public final class BlockFile {
    /** Also covers how the codec lays out rows, and how keys are hashed to partitions. */
    private static final int VERSION = 1;

    private static final byte[] MAGIC = "HIBANADS".getBytes(US_ASCII);

    private BlockFile() {}

    /** Writes a file of one block, and returns once it would survive a power cut. */
    public static void write(FileStore store, String file, int number, byte[] payload) throws IOException {
        try (Writer writer = new Writer(store, file, number)) {
            writer.write(payload, payload.length);
            writer.finish();
        }
    }

    /** Reads what {@link #write} wrote, followed by the slack that the codec needs. */
    public static byte[] read(FileStore store, String file, int number) throws IOException {
        try (Reader reader = new Reader(store, file, number)) {
            if (reader.next() == 0 || reader.next() != 0) {
                throw reader.failure("is damaged");
            }
            return reader.payload();
        }
    }

    /** Takes memory only as the bytes come, whatever the length claims. */
    static byte[] readBytes(DataInputStream in, int length) throws IOException {
        byte[] bytes = in.readNBytes(Math.max(0, length));
        if (bytes.length != length) {
            throw new EOFException("a length of " + length + " has only " + bytes.length + " bytes after it");
        }
        return bytes;
    }

    private static CRC32C checksumOf(int number) {
        CRC32C checksum = new CRC32C();
        checksum.update(ByteBuffer.allocate(Integer.BYTES).putInt(number).flip());
        return checksum;
    }

    static final class Writer implements Closeable {
        private final FileStore store;
        private final String file;
        private final DataOutputStream out;
        private final CRC32C checksum;

        Writer(FileStore store, String file, int number) throws IOException {
            this.store = store;
            this.file = file;
            checksum = checksumOf(number);
            out = new DataOutputStream(new BufferedOutputStream(store.create(file)));
            out.write(MAGIC);
            out.writeInt(VERSION);
        }

        void write(byte[] payload, int length) throws IOException {
            checksum.update(payload, 0, length);
            out.writeInt(length);
            out.writeInt(~length);
            out.writeInt((int) checksum.getValue());
            out.write(payload, 0, length);
        }

        /** Makes the file durable, and returns its last checksum. */
        int finish() throws IOException {
            write(new byte[0], 0);
            out.close();
            store.sync(file);
            return (int) checksum.getValue();
        }

        @Override
        public void close() throws IOException {
            out.close();
        }
    }

    static final class Reader implements Closeable {
        private final String file;
        private final DataInputStream in;
        private final CRC32C checksum;
        private byte[] payload = new byte[Output.SLACK];
        private boolean begun;

        Reader(FileStore store, String file, int number) throws IOException {
            this.file = file;
            checksum = checksumOf(number);
            in = new DataInputStream(new BufferedInputStream(store.open(file, 0)));
        }

        /** Reads and checks the next block. Returns its length, which is zero at the end. */
        int next() throws IOException {
            try {
                if (!begun) {
                    readHeader();
                }
                return readBlock();
            } catch (EOFException e) {
                throw failure("is cut short");
            }
        }

        /** Holds the block that was read last, until the next one is. */
        byte[] payload() {
            return payload;
        }

        int checksum() {
            return (int) checksum.getValue();
        }

        IOException failure(String what) {
            return new IOException(file + " " + what);
        }

        private void readHeader() throws IOException {
            begun = true;
            byte[] magic = new byte[MAGIC.length];
            in.readFully(magic);
            if (!Arrays.equals(magic, MAGIC)) {
                throw failure("is damaged, or was not written by Hibana");
            }
            int version = in.readInt();
            if (version != VERSION) {
                throw failure("has format version " + version + ", and this Hibana reads version " + VERSION);
            }
        }

        private int readBlock() throws IOException {
            int length = in.readInt();
            if (length < 0 || in.readInt() != ~length) {
                throw failure("is damaged");
            }
            int expected = in.readInt();
            if (payload.length - Output.SLACK < length) {
                // Read first, so that a length is believed only once its bytes have come.
                payload = Arrays.copyOf(readBytes(in, length), length + Math.min(length / 8, 8 << 10) + Output.SLACK);
            } else {
                in.readFully(payload, 0, length);
            }
            checksum.update(payload, 0, length);
            if (checksum() != expected) {
                throw failure("is damaged");
            }
            return length;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
