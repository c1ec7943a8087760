package dev.hibana.engine.io.objects;

import dev.hibana.engine.io.IoContext;
import dev.hibana.engine.io.Source;
import dev.hibana.engine.io.Sources;

/** Makes sources of object files. */
public final class ObjectFiles {
    private ObjectFiles() {}

    /** Returns the rows of object files, each checked to be of the given type. */
    public static <T> Source<T> rows(IoContext context, String path, Class<T> type) {
        return Sources.plan(context, path, new ObjectFormat<>(type), 0);
    }
}
