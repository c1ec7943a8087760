package dev.hibana.engine.io.json;

import dev.hibana.TextOptions;
import dev.hibana.engine.io.IoContext;
import dev.hibana.engine.io.Source;
import dev.hibana.engine.io.Sources;

/** Makes sources of JSON Lines files. */
public final class JsonFiles {
    private JsonFiles() {}

    /** Returns the values of JSON Lines files. */
    public static <R> Source<R> values(IoContext context, String path, Class<R> type, TextOptions options) {
        return Sources.plan(context, path, new JsonFormat<>(type, options.charsetName()), options.splitSize());
    }
}
