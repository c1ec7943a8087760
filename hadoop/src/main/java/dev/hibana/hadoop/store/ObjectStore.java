package dev.hibana.hadoop.store;

import static dev.hibana.hadoop.store.HadoopPaths.toHadoop;
import static org.apache.hadoop.util.functional.FutureIO.awaitFuture;

import dev.hibana.engine.io.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.MultipartUploader;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.jspecify.annotations.Nullable;

/**
 * A store such as S3, whose rename is a copy. A staged file is an unfinished upload to its final name, of which nothing
 * shows until the driver completes it. In the staged file's place lies a {@link Receipt}.
 */
final class ObjectStore extends HadoopStore {
    private static final String RECEIPT = ".hibana-upload";
    private static final int CALLS_AT_ONCE = 16;

    private interface Request<T> {
        void make(T subject) throws IOException;
    }

    ObjectStore(FileSystem files) {
        super(files);
    }

    @Override
    List<BlockLocation> blocks(String file, long offset, long length) {
        return List.of();
    }

    @Override
    public OutputStream stage(String file, String finalPath) throws IOException {
        return call(() -> new Upload(files, uploader(), toHadoop(file + RECEIPT), finalPath));
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Path receiptFile = toHadoop(from + RECEIPT);
        Receipt receipt = Receipt.read(files, receiptFile);
        if (receipt == null) {
            super.rename(from, to);
            return;
        }
        if (!receipt.path().equals(to)) {
            throw new IllegalArgumentException("An upload to " + receipt.path() + " cannot become " + to);
        }
        try (MultipartUploader uploader = uploader()) {
            call(() -> awaitFuture(uploader.complete(receipt.upload(), toHadoop(to), receipt.partsByNumber())));
        }
        files.delete(receiptFile, false);
    }

    @Override
    public void renameAll(Map<String, String> moves) throws IOException {
        inParallel(moves.entrySet(), move -> rename(move.getKey(), move.getValue()));
    }

    /** The parts of an upload are paid for until it is aborted. */
    @Override
    public void delete(String path) throws IOException {
        FileStatus status = status(path);
        if (status == null) {
            abort(toHadoop(path + RECEIPT));
            return;
        }
        if (status.isFolder()) {
            inParallel(call(() -> receiptsIn(toHadoop(path))), this::abort);
        }
        super.delete(path);
    }

    private List<Path> receiptsIn(Path folder) throws IOException {
        List<Path> receipts = new ArrayList<>();
        for (RemoteIterator<LocatedFileStatus> all = files.listFiles(folder, true); all.hasNext(); ) {
            Path file = all.next().getPath();
            if (file.getName().endsWith(RECEIPT)) {
                receipts.add(file);
            }
        }
        return receipts;
    }

    private void abort(Path receiptFile) throws IOException {
        Receipt receipt = Receipt.read(files, receiptFile);
        if (receipt != null) {
            try (MultipartUploader uploader = uploader()) {
                awaitFuture(uploader.abort(receipt.upload(), toHadoop(receipt.path())));
            } catch (FileNotFoundException e) {
                // It was completed or aborted just before a crash.
            }
            files.delete(receiptFile, false);
        }
    }

    private MultipartUploader uploader() throws IOException {
        return files.createMultipartUploader(new Path("/")).build();
    }

    /** Ends only when no request is under way, even after a failure or an interrupt, so that it is safe to undo them. */
    private static <T> void inParallel(Collection<T> subjects, Request<T> request) throws IOException {
        ExecutorService threads = Executors.newFixedThreadPool(CALLS_AT_ONCE);
        AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
        List<CompletableFuture<?>> all = new ArrayList<>();
        for (T subject : subjects) {
            all.add(CompletableFuture.runAsync(
                    () -> {
                        try {
                            if (failure.get() == null) {
                                request.make(subject);
                            }
                        } catch (IOException | RuntimeException e) {
                            failure.compareAndSet(null, e);
                        }
                    },
                    threads));
        }
        threads.shutdown();
        all.forEach(CompletableFuture::join);
        Exception first = failure.get();
        if (first != null) {
            throw new IOException(first.getMessage(), first);
        }
    }
}
