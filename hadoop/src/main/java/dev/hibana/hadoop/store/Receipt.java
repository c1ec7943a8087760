package dev.hibana.hadoop.store;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.BBPartHandle;
import org.apache.hadoop.fs.BBUploadHandle;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.PartHandle;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UploadHandle;
import org.jspecify.annotations.Nullable;

/** What another process needs to complete or abort an upload. It lists no parts until all have been sent. */
record Receipt(String path, UploadHandle upload, List<PartHandle> parts) {
    private static final int VERSION = 1;

    /** Returns null if there is no such file. */
    static @Nullable Receipt read(FileSystem files, Path file) throws IOException {
        try (DataInputStream in = files.open(file)) {
            if (in.readInt() != VERSION) {
                throw new IOException(file + " was not written by this version of Hibana");
            }
            String path = in.readUTF();
            UploadHandle upload = BBUploadHandle.from(readBytes(in));
            List<PartHandle> parts = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                parts.add(BBPartHandle.from(readBytes(in)));
            }
            return new Receipt(path, upload, parts);
        } catch (FileNotFoundException e) {
            return null;
        }
    }

    void write(FileSystem files, Path file) throws IOException {
        try (DataOutputStream out = files.create(file, true)) {
            out.writeInt(VERSION);
            out.writeUTF(path);
            writeBytes(upload.toByteArray(), out);
            out.writeInt(parts.size());
            for (PartHandle part : parts) {
                writeBytes(part.toByteArray(), out);
            }
        }
    }

    Map<Integer, PartHandle> partsByNumber() {
        Map<Integer, PartHandle> numbered = new HashMap<>();
        parts.forEach(part -> numbered.put(numbered.size() + 1, part));
        return numbered;
    }

    private static ByteBuffer readBytes(DataInputStream in) throws IOException {
        return ByteBuffer.wrap(in.readNBytes(in.readInt()));
    }

    private static void writeBytes(byte[] bytes, DataOutputStream out) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }
}
