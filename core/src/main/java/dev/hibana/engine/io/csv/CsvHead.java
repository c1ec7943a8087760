package dev.hibana.engine.io.csv;

import dev.hibana.CsvOptions;
import dev.hibana.engine.io.FileStatus;
import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.Split;
import dev.hibana.engine.io.text.TextBlocks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of a file, as one separator cuts them.
 *
 * @param fault what stopped the reading early, which may be no more than the wrong separator
 */
record CsvHead(char separator, List<CsvRow> rows, @Nullable InputException fault) {
    private static final int MOST_ROWS = 200;
    private static final int MOST_CHARACTERS = 256 << 10;

    /** A quote that is never closed must not draw the whole file into memory. A longer cell only ends the sample. */
    private static final int LONGEST_CELL = 1 << 20;

    private static final Pattern ZEROS_BETWEEN = Pattern.compile("(?:[^\\x00]\\x00){4}");

    static CsvHead read(FileStore store, FileStatus file, CsvOptions options, char separator) throws IOException {
        List<CsvRow> rows = new ArrayList<>();
        TextBlocks blocks =
                new TextBlocks(store, Split.whole(file), options.text().charsetName());
        long skipped = options.skipLines() == null ? 0 : options.skipLines();
        try (CsvRows reader =
                new CsvRows(blocks, skipped, new CsvDialect(separator, separator != ' '), true, LONGEST_CELL)) {
            long characters = 0;
            while (rows.size() < MOST_ROWS && (characters < MOST_CHARACTERS || rows.size() < 2)) {
                CsvRow row = reader.next();
                if (row == null) {
                    break;
                }
                rows.add(row);
                for (String cell : row.cells()) {
                    characters += 1 + (cell == null ? 0 : cell.length());
                }
            }
            return new CsvHead(separator, rows, null);
        } catch (InputException e) {
            return new CsvHead(separator, rows, e);
        }
    }

    /** Returns whether the first line is Excel's way to announce this separator. */
    boolean isAnnounced() {
        return !rows.isEmpty()
                && rows.get(0).width() == 2
                && rows.get(0).text(separator).equalsIgnoreCase("sep=" + separator);
    }

    /** Returns whether the first row has a zero byte beside each letter, as UTF-16 does when it is read as UTF-8. */
    boolean isWideText() {
        return !rows.isEmpty()
                && ZEROS_BETWEEN.matcher(rows.get(0).text(separator)).find();
    }

    List<CsvRow> after(int index) {
        return rows.subList(index + 1, rows.size());
    }
}
