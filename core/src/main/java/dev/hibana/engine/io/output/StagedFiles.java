package dev.hibana.engine.io.output;

import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.Messages;
import dev.hibana.engine.io.PathNames;
import dev.hibana.engine.io.StagedPart;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The files of one attempt, with one open at a time. Those that are not kept are removed on closing. */
final class StagedFiles implements Closeable {
    private final FileStore store;
    private final Destination destination;
    private final int partition;
    private final int partitions;
    private final long attempt;
    private final List<StagedPart.Piece> pieces = new ArrayList<>();
    private final Set<String> unkept = new HashSet<>();
    private int created;
    private String openName = "";
    private OutputStream open = OutputStream.nullOutputStream();

    StagedFiles(FileStore store, Destination destination, int partition, int partitions, long attempt) {
        this.store = store;
        this.destination = destination;
        this.partition = partition;
        this.partitions = partitions;
        this.attempt = attempt;
    }

    /** Starts a file of bare bytes. */
    OutputStream startRaw() throws IOException {
        open = store.create(nextPath());
        return open;
    }

    private String nextPath() {
        openName = partition + "-" + attempt + "-" + created++;
        unkept.add(openName);
        return destination.path(openName);
    }

    /** Starts a piece of the output. It is a complete file, unless it is to be joined with others into one. */
    OutputStream startPiece(String folder, Supplier<List<String>> columns) throws IOException {
        if (destination.options().singleFile()) {
            return startRaw();
        }
        String name = destination.nameOf(folder, partition, partitions);
        open = store.stage(nextPath(), PathNames.child(destination.target(), name));
        open = new FileFrame(open, destination.format(), destination.options().compression(), columns);
        return open;
    }

    /** Closes the open file, and returns its name. */
    String end() throws IOException {
        OutputStream closing = open;
        open = OutputStream.nullOutputStream();
        closing.close();
        return openName;
    }

    void endPiece(String folder, List<String> columns) throws IOException {
        pieces.add(new StagedPart.Piece(folder, end(), columns));
    }

    InputStream read(String name, long offset) throws IOException {
        return store.open(destination.path(name), offset);
    }

    StagedPart keepPieces() {
        pieces.forEach(piece -> unkept.remove(piece.name()));
        return new StagedPart(List.copyOf(pieces));
    }

    /** Adds the target to a failure such as a full disk. */
    IOException named(IOException e) {
        return new IOException("Cannot write to " + destination.target() + ": " + Messages.reason(e), e);
    }

    @Override
    public void close() throws IOException {
        try {
            end();
        } finally {
            for (String name : unkept) {
                store.delete(destination.path(name));
            }
            unkept.clear();
        }
    }
}
