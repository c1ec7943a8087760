package dev.hibana.engine.io;

import dev.hibana.CsvOptions;
import dev.hibana.Line;
import dev.hibana.Pair;
import dev.hibana.TextOptions;
import java.io.IOException;
import java.util.Map;

/** Makes sources. These run on the driver and list the files at once, so a path that leads nowhere fails here. */
public final class Sources {
    private Sources() {}

    /** Returns lines of text, without their line breaks. */
    public static Source<String> text(IoContext context, String path, TextOptions options) {
        return plan(context, path, new TextFormat(options.charsetName()), options.splitSize());
    }

    /** Returns lines with their file and number. Files that are split are read once here, to count their lines. */
    public static Source<Line> lines(IoContext context, String path, TextOptions options) {
        return plan(context, path, new NumberedLinesFormat(options.charsetName()), options.splitSize());
    }

    /** Returns CSV rows as records. Files that are split are read once here, to find where their rows start. */
    public static <R> Source<R> csv(IoContext context, String path, Class<R> type, CsvOptions options) {
        return plan(
                context, path, new CsvRecords<>(type, options), options.text().splitSize());
    }

    /** Returns CSV rows as maps in column order, in which an empty cell is empty text. */
    public static Source<Map<String, String>> csvMaps(IoContext context, String path, CsvOptions options) {
        return plan(context, path, new CsvMaps(options), options.text().splitSize());
    }

    /** Returns the values of JSON Lines files. */
    public static <R> Source<R> json(IoContext context, String path, Class<R> type, TextOptions options) {
        return plan(context, path, new JsonFormat<>(type, options.charsetName()), options.splitSize());
    }

    /** Returns the path and the text of each file. */
    public static Source<Pair<String, String>> wholeText(IoContext context, String path, TextOptions options) {
        return plan(context, path, new WholeFileFormat.Text(options.charsetName()), options.splitSize());
    }

    /** Returns the path and the stored bytes of each file. */
    public static Source<Pair<String, byte[]>> binary(IoContext context, String path) {
        return plan(context, path, new WholeFileFormat.Binary(), 0);
    }

    /** Returns the rows of object files, each checked to be of the given type. */
    public static <T> Source<T> objects(IoContext context, String path, Class<T> type) {
        return plan(context, path, new ObjectFormat<>(type), 0);
    }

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
