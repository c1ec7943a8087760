package dev.hibana.engine.io.csv;

import dev.hibana.CsvOptions;
import dev.hibana.engine.io.FileStatus;
import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.Split;
import dev.hibana.engine.io.text.LineReader;
import dev.hibana.engine.io.text.TextBlocks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a file's table is and how it is written. It follows from the top of the file alone, so every split finds the same.
 *
 * @param linesAbove the lines before the first row of data
 * @param header null if an option names the columns
 * @param names each column's name, which is empty if it has none
 * @param sample the first rows of data
 */
record CsvLayout(
        CsvDialect dialect, long linesAbove, @Nullable CsvRow header, List<String> names, List<CsvRow> sample) {
    /** Returns null if the file has no rows at all. */
    static @Nullable CsvLayout find(FileStore store, FileStatus file, CsvOptions options, List<String> wanted)
            throws IOException {
        CsvHeaders headers = new CsvHeaders(file.path(), options, wanted);
        String separators = options.separator() == null
                ? CsvDialect.SEPARATORS
                : options.separator().toString();
        List<CsvHead> heads = new ArrayList<>();
        CsvHeaders.Found found = null;
        for (int i = 0; i < separators.length() && found == null; i++) {
            CsvHead head = CsvHead.read(store, file, options, separators.charAt(i));
            if (head.rows().isEmpty() && head.fault() == null) {
                return null;
            }
            if (options.text().charsetName() == null && head.isWideText()) {
                throw new InputException(file.path() + ", line 1: " + TextBlocks.ZERO_BYTES);
            }
            heads.add(head);
            found = headers.certain(head);
        }
        if (found == null) {
            found = headers.likeliest(heads);
        }
        char separator = found.head().separator();
        List<CsvRow> sample = found.head().after(found.row());
        if (!options.columns().isEmpty()) {
            long above = options.skipLines() == null ? 0 : options.skipLines();
            return new CsvLayout(
                    new CsvDialect(separator, false),
                    above,
                    null,
                    options.columns(),
                    found.head().rows());
        }
        CsvRow header = found.header();
        boolean padded = isPadded(store, file, options, header.line(), separator);
        headers.refuseTitle(
                found,
                padded
                        && !sample.isEmpty()
                        && !isPadded(store, file, options, sample.get(0).line(), separator));
        return new CsvLayout(
                new CsvDialect(separator, padded), header.lastLine(), header, CsvHeaders.names(header), sample);
    }

    /** Returns whether a space follows every separator in a line. */
    private static boolean isPadded(FileStore store, FileStatus file, CsvOptions options, long line, char separator)
            throws IOException {
        String text = "";
        try (LineReader lines =
                new LineReader(store, Split.whole(file), options.text().charsetName())) {
            while (text != null && lines.linesRead() < line) {
                text = lines.next();
            }
        }
        String bare =
                text == null ? "" : text.replaceAll("\"[^\"]*+(\"|$)", "q").stripTrailing();
        String between = bare.replaceAll(Pattern.quote(String.valueOf(separator)) + "$", "");
        return separator != ' '
                && between.indexOf(separator) >= 0
                && between.replace(separator + " ", "").indexOf(separator) < 0;
    }

    /** Returns the cells that a row must have; those under nameless last columns may be left off. */
    int leastWidth() {
        int width = names.size();
        while (width > 0 && names.get(width - 1).isEmpty()) {
            width--;
        }
        return width;
    }

    boolean isHeaderAgain(CsvRow row) {
        return header != null && row.repeats(header);
    }

    /** Names a column in a message. */
    String column(int index) {
        return "column " + (index + 1) + (names.get(index).isEmpty() ? "" : " (" + names.get(index) + ")");
    }
}
