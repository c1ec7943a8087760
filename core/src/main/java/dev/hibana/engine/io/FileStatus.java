package dev.hibana.engine.io;

import java.io.IOException;

/**
 * What a store knows of a path.
 *
 * @param version differs once a file has been written to; a modification time will do
 */
public record FileStatus(String path, Kind kind, long size, long version) {
    /** What a path leads to, through any links. */
    public enum Kind {
        FILE,
        FOLDER,
        /** A pipe, a device or a broken link. */
        OTHER
    }

    /** Returns the last part of the path. */
    public String name() {
        return PathNames.name(path);
    }

    /**
     * Checks that a listed file is still as it was.
     *
     * @throws InputException if it is not
     */
    public void requireUnchanged(FileStore store) throws IOException {
        FileStatus now = store.status(path);
        if (now == null || now.size != size || now.version != version) {
            throw new InputException(path + (now == null ? " has been removed" : " has changed")
                    + " since the dataset that reads it was made. Make the dataset again, from files that nothing is"
                    + " writing to");
        }
    }

    public boolean isFolder() {
        return kind == Kind.FOLDER;
    }
}
