package dev.hibana.engine.io;

import java.io.IOException;

/** Makes sources. That runs on the driver and lists the files at once, so a path that leads nowhere fails here. */
public final class Sources {
    private Sources() {}

    /** Returns the rows of files in any format. A split size of 0 leaves it to the data. */
    public static <T> Source<T> plan(IoContext context, String path, Format<T> format, long splitSize) {
        try {
            String absolute = context.stores().absolute(path);
            return FileSource.plan(context.stores().of(absolute), absolute, format, splitSize);
        } catch (IOException e) {
            throw new InputException("Cannot read " + path + ": " + Messages.reason(e), e);
        }
    }
}
