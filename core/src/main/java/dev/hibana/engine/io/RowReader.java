package dev.hibana.engine.io;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of one partition, for one thread. */
public interface RowReader<T> extends Closeable {
    /**
     * Returns false only at the end. A reader that finds its end here spares {@link #next} its null, and the JIT can do
     * away with a row only if it is never null.
     */
    default boolean mayHaveMore() throws IOException {
        return true;
    }

    /** Returns the next row, or null at the end. */
    @Nullable
    T next() throws IOException;

    /**
     * Returns the file, line number and shortened text of the row last returned, or null if there is none. This may read
     * the file again, so call it only on failure, and before {@link #close}.
     */
    @Nullable
    String place();
}
