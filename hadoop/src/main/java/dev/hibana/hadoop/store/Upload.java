package dev.hibana.hadoop.store;

import static org.apache.hadoop.util.functional.FutureIO.awaitFuture;

import dev.hibana.engine.io.InputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.MultipartUploader;
import org.apache.hadoop.fs.PartHandle;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UploadHandle;

/** Sends a file in parts, and leaves it to the holder of the receipt to complete. */
final class Upload extends OutputStream {
    private static final int PART_BYTES = 8 << 20;
    private static final int MOST_PARTS = 10_000;

    private final FileSystem files;
    private final MultipartUploader uploader;
    private final Path receiptFile;
    private final String path;
    private final UploadHandle upload;
    private final List<PartHandle> parts = new ArrayList<>();
    private byte[] buffer = new byte[1 << 12];
    private int filled;
    private boolean closed;

    Upload(FileSystem files, MultipartUploader uploader, Path receiptFile, String path) throws IOException {
        this.files = files;
        this.uploader = uploader;
        this.receiptFile = receiptFile;
        this.path = path;
        // A cancelled task still waits for the answer, or nobody would know of the upload.
        CompletableFuture<UploadHandle> started = uploader.startUpload(HadoopPaths.toHadoop(path));
        started.exceptionally(failure -> null).join();
        boolean interrupted = Thread.interrupted();
        try {
            upload = awaitFuture(started);
            // Before any part, so that those of a task that is killed can be found.
            new Receipt(path, upload, List.of()).write(files, receiptFile);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            if (filled == PART_BYTES) {
                send(false);
            } else if (filled == buffer.length) {
                buffer = Arrays.copyOf(buffer, 2 * filled);
            }
            int count = Math.min(length - done, buffer.length - filled);
            System.arraycopy(bytes, offset + done, buffer, filled, count);
            filled += count;
            done += count;
        }
    }

    private void send(boolean last) throws IOException {
        if (parts.size() == MOST_PARTS) {
            throw new InputException(path + " is larger than the limit of 78 GiB for one file. Use more partitions");
        }
        InputStream part = new ByteArrayInputStream(buffer, 0, filled);
        parts.add(awaitFuture(
                uploader.putPart(upload, parts.size() + 1, last, HadoopPaths.toHadoop(path), part, filled)));
        filled = 0;
    }

    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            try (uploader) {
                send(true);
                new Receipt(path, upload, parts).write(files, receiptFile);
            }
        }
    }
}
