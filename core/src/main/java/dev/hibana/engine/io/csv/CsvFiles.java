package dev.hibana.engine.io.csv;

import dev.hibana.CsvOptions;
import dev.hibana.engine.io.IoContext;
import dev.hibana.engine.io.Source;
import dev.hibana.engine.io.Sources;
import java.util.Map;

/** Makes sources of CSV files. */
public final class CsvFiles {
    private CsvFiles() {}

    /** Returns CSV rows as records. Files that are split are read once here, to find where their rows start. */
    public static <R> Source<R> records(IoContext context, String path, Class<R> type, CsvOptions options) {
        return Sources.plan(
                context, path, new CsvRecords<>(type, options), options.text().splitSize());
    }

    /** Returns CSV rows as maps in column order, in which an empty cell is empty text. */
    public static Source<Map<String, String>> maps(IoContext context, String path, CsvOptions options) {
        return Sources.plan(context, path, new CsvMaps(options), options.text().splitSize());
    }
}
