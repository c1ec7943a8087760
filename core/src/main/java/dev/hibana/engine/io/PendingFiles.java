package dev.hibana.engine.io;

import dev.hibana.HibanaException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A save that is under way, on the driver. Tasks write to its {@link #folder()}, and nothing shows at the target
 * until {@link #publish}. Closing it, which also happens when the JVM is told to stop, removes whatever is still staged.
 */
public final class PendingFiles implements AutoCloseable {
    private final FileStore store;
    private final Staging staging;
    private final String target;
    private final boolean overwrite;
    private final ShutdownHook onShutdown;
    private Witness witness = Witness.NONE;
    private boolean closed;

    /** Hears what is about to be published, while none of it shows at the target. */
    public interface Witness {
        Witness NONE = files -> {};

        /** Takes the staged files as an {@link Assembly} gives them. */
        void publishing(Map<String, String> files) throws IOException;
    }

    private PendingFiles(FileStore store, Staging staging, String target, boolean overwrite) {
        this.store = store;
        this.staging = staging;
        this.target = target;
        this.overwrite = overwrite;
        // A hook that runs at once must wait for the field that close() uses.
        synchronized (this) {
            onShutdown = new ShutdownHook("hibana-discard-output", this::close);
        }
    }

    /**
     * Starts a save, after recovering from any that crashed.
     *
     * @throws InputException if the target exists and may not be replaced, or cannot be written
     */
    public static PendingFiles begin(IoContext context, String path, boolean overwrite) {
        try {
            String target = context.stores().absolute(path);
            FileStore store = context.stores().of(target);
            refuseVital(context.stores(), target);
            Staging.recoverCrashed(store, target);
            replaceable(store, target, overwrite);
            Staging staging = Staging.create(store, target);
            return new PendingFiles(store, staging, target, overwrite);
        } catch (IOException e) {
            throw new InputException("Cannot save to " + path + ": " + Messages.reason(e), e);
        }
    }

    /** For readers that list files by themselves: refuses a folder in which a save has published only some. */
    public static void refuseHalfPublished(FileStore store, String folder) throws IOException {
        if (store.status(PathNames.child(folder, MarkedSwap.MARKER)) != null) {
            throw MarkedSwap.halfPublished(folder);
        }
    }

    /** Returns the full path that the output will have. */
    public String target() {
        return target;
    }

    /** Returns the folder that tasks write in. */
    public String folder() {
        return staging.parts();
    }

    public void announceTo(Witness witness) {
        this.witness = witness;
    }

    /** Makes the target a folder of staged files, given by their paths below it, and {@code _SUCCESS}. Then closes this. */
    public void publish(Map<String, String> files) {
        publish(store -> files);
    }

    /** Gives the staged files by their paths below the target. The empty path stands for the target itself. */
    public interface Assembly {
        Map<String, String> files(FileStore store) throws IOException;
    }

    public void publish(Assembly assembly) {
        try {
            Map<String, String> files = new LinkedHashMap<>(assembly.files(store));
            if (!files.containsKey("")) {
                String success = PathNames.child(folder(), Staging.SUCCESS);
                store.stage(success, PathNames.child(target, Staging.SUCCESS)).close();
                files.put(Staging.SUCCESS, success);
            }
            witness.publishing(files);
            swapIn(files);
        } catch (IOException e) {
            throw new HibanaException("Cannot save to " + target + ": " + Messages.reason(e), e);
        } finally {
            close();
        }
    }

    /** Holds the lock, so that a shutdown waits for the swap. */
    private synchronized void swapIn(Map<String, String> files) throws IOException {
        if (closed) {
            throw new IllegalStateException("The save to " + target + " has ended");
        }
        staging.publish(files, replaceable(store, target, overwrite));
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        onShutdown.cancel();
        // A cancelled job's thread must still be able to clean up.
        boolean interrupted = Thread.interrupted();
        try {
            staging.close();
        } catch (IOException e) {
            System.getLogger(PendingFiles.class.getName())
                    .log(
                            System.Logger.Level.WARNING,
                            "Could not clean up beside " + target + "; the next save to it will: "
                                    + Messages.reason(e));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** A path that was put together from an empty variable is not a request to replace one's home. */
    private static void refuseVital(FileStores stores, String target) throws IOException {
        String inside = PathNames.child(target, "");
        if (PathNames.parent(target).equals(target)
                || PathNames.child(stores.absolute("."), "").startsWith(inside)
                || PathNames.child(System.getProperty("user.home", ""), "").startsWith(inside)) {
            throw new InputException("Cannot save to " + target
                    + ": it is a root, or holds the working or home folder. Name a new folder inside it");
        }
    }

    /** Returns what the output will replace, if anything. */
    private static @Nullable FileStatus replaceable(FileStore store, String target, boolean overwrite)
            throws IOException {
        FileStatus existing = store.status(target);
        if (existing != null && !overwrite) {
            throw new InputException(target + " already exists. Save to a new path, or replace it with"
                    + " SaveOptions.defaults().withOverwrite()");
        }
        if (existing != null && existing.kind() == FileStatus.Kind.OTHER) {
            throw new InputException("Cannot replace " + target + ": it is a pipe, a device or a broken link");
        }
        return existing;
    }
}
