package dev.hibana.engine.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.TreeSet;

/** Where a file is best cut: wherever its store puts the next bytes on other machines, and evenly between those places. */
public final class Cuts {
    /** A stretch shorter than this part of a split, as appends leave them, is not worth a task of its own. */
    private static final int SHORTEST_PART = 8;

    private final TreeSet<Long> boundaries = new TreeSet<>();
    private final long size;

    /** For splits of at most the given size. */
    public Cuts(FileStore store, FileStatus file, long size) throws IOException {
        this.size = size;
        boundaries.add(0L);
        for (long boundary : store.boundaries(file.path())) {
            if (boundary - boundaries.last() > size / SHORTEST_PART && boundary < file.size()) {
                boundaries.add(boundary);
            }
        }
        boundaries.add(file.size());
    }

    /** Returns where a split that starts at an offset should end, or {@link Split#TO_THE_END}. */
    public long after(long start) {
        Long end = boundaries.higher(start);
        if (end == null) {
            return Split.TO_THE_END;
        }
        long length = end - requireNonNull(boundaries.floor(start));
        long count = (length + size - 1) / size;
        long cut = Math.min(end, start + (length + count - 1) / count);
        return cut == boundaries.last() ? Split.TO_THE_END : cut;
    }
}
