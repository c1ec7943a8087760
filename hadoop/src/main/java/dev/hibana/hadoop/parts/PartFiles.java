package dev.hibana.hadoop.parts;

import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.PathNames;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The staged files of one attempt at a partition. Closing this removes them, unless they were kept. */
public final class PartFiles implements Closeable {
    private static final int BUFFER_BYTES = 64 << 10;

    private final FileStore store;
    private final WriteParts save;
    private final int partition;
    private final long attempt;
    private final Map<String, String> staged = new TreeMap<>();
    private final List<OutputStream> streams = new ArrayList<>();

    PartFiles(FileStore store, WriteParts save, int partition, long attempt) {
        this.store = store;
        this.save = save;
        this.partition = partition;
        this.attempt = attempt;
    }

    public int partition() {
        return partition;
    }

    /** Returns {@code part-00000} or the like. */
    public String usualName() {
        return PathNames.partName(partition, save.partitions());
    }

    /** Starts a file with the given path below the target. */
    public synchronized OutputStream create(String name) throws IOException {
        String file = PathNames.child(save.folder(), partition + "-" + attempt + "-" + staged.size());
        if (staged.putIfAbsent(name, file) != null) {
            throw new InputException("The output format wrote " + name + " twice");
        }
        OutputStream out =
                new BufferedOutputStream(store.stage(file, PathNames.child(save.target(), name)), BUFFER_BYTES) {
                    private boolean closed;

                    @Override
                    public void close() throws IOException {
                        if (!closed) {
                            closed = true;
                            super.close();
                        }
                    }
                };
        streams.add(out);
        return out;
    }

    /** Completes the files, and returns where each is staged. */
    synchronized Map<String, String> keep() throws IOException {
        for (OutputStream stream : streams) {
            stream.close();
        }
        Map<String, String> kept = new TreeMap<>(staged);
        staged.clear();
        return kept;
    }

    @Override
    public synchronized void close() throws IOException {
        for (OutputStream stream : streams) {
            try {
                stream.close();
            } catch (IOException e) {
                // The attempt has failed already, and the file is about to go.
            }
        }
        for (String file : staged.values()) {
            store.delete(file);
        }
    }
}
