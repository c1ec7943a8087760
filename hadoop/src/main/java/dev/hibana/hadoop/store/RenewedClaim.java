package dev.hibana.hadoop.store;

import dev.hibana.engine.threads.DaemonThreads;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.AlreadyBeingCreatedException;
import org.jspecify.annotations.Nullable;

/** A hold on a file where there are no locks: its holder keeps writing it anew, and one that has aged was left by a crash. */
final class RenewedClaim implements Closeable {
    private static final long RENEWAL_SECONDS = 5;
    private static final long EXPIRY_MILLIS = 60_000;

    private static final ScheduledExecutorService RENEWER =
            new ScheduledThreadPoolExecutor(1, DaemonThreads.named("hibana-renew-claims"));

    private final FileSystem files;
    private final Path file;
    private final Future<?> renewals;
    private boolean closed;

    private RenewedClaim(FileSystem files, Path file) {
        this.files = files;
        this.file = file;
        this.renewals = RENEWER.scheduleWithFixedDelay(this::renew, RENEWAL_SECONDS, RENEWAL_SECONDS, TimeUnit.SECONDS);
    }

    /** Returns null if the file is held. */
    static @Nullable Closeable take(FileSystem files, Path file) throws IOException {
        if (hasExpired(files, file)) {
            files.delete(file, false);
        }
        try {
            files.create(file, false).close();
            return new RenewedClaim(files, file);
        } catch (FileAlreadyExistsException | AlreadyBeingCreatedException held) {
            return null;
        }
    }

    private static boolean hasExpired(FileSystem files, Path file) throws IOException {
        try {
            long renewed = files.getFileStatus(file).getModificationTime();
            return timeOfStore(files, file) - renewed > EXPIRY_MILLIS;
        } catch (FileNotFoundException e) {
            return false;
        }
    }

    /** This machine's clock may be far from the one that dates the files. */
    private static long timeOfStore(FileSystem files, Path beside) throws IOException {
        Path probe = beside.suffix("-" + UUID.randomUUID());
        files.create(probe, false).close();
        try {
            return files.getFileStatus(probe).getModificationTime();
        } finally {
            files.delete(probe, false);
        }
    }

    private synchronized void renew() {
        try {
            if (!closed && files.exists(file)) {
                files.create(file, true).close();
            }
        } catch (IOException e) {
            // There are eleven more tries before the claim expires.
        }
    }

    @Override
    public synchronized void close() throws IOException {
        if (!closed) {
            closed = true;
            renewals.cancel(false);
            files.delete(file, false);
        }
    }
}
