package dev.hibana.engine.io.csv;

import dev.hibana.CsvOptions;
import dev.hibana.CsvOptions.TotalsRow;
import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.Messages;
import dev.hibana.engine.io.RowReader;
import dev.hibana.engine.io.Split;
import dev.hibana.engine.io.text.TextBlocks;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of a split of a CSV file, checked against its header. */
final class CsvTableReader<T> implements RowReader<T> {
    private final FileStore store;
    private final Split split;
    private final CsvOptions options;
    private final CsvLayout layout;
    private final CsvFormat.RowMaker<T> maker;
    private final int leastWidth;
    private final CsvRows rows;
    private @Nullable CsvRow returned;
    private @Nullable CsvRow peeked;

    CsvTableReader(FileStore store, Split split, CsvOptions options, CsvLayout layout, CsvFormat.RowMaker<T> maker)
            throws IOException {
        this.store = store;
        this.split = split;
        this.options = options;
        this.layout = layout;
        this.maker = maker;
        this.leastWidth = layout.leastWidth();
        this.rows = rowsOf(split);
    }

    private CsvRows rowsOf(Split part) throws IOException {
        TextBlocks blocks = new TextBlocks(store, part, options.text().charsetName());
        return new CsvRows(
                blocks,
                part.start() == 0 ? layout.linesAbove() : 0,
                layout.dialect(),
                options.trimming(),
                Split.ROW_LIMIT);
    }

    @Override
    public @Nullable T next() throws IOException {
        returned = null;
        CsvRow row = peeked != null ? peeked : rows.next();
        peeked = null;
        while (row != null && layout.isHeaderAgain(row)) {
            row = rows.next();
        }
        if (row == null || (row.labelledTotal() && isTotalsToSkip(row))) {
            return null;
        }
        if ((row.width() < leastWidth || row.width() > layout.names().size()) && !options.raggedRows()) {
            throw ragged(row);
        }
        try {
            T value = maker.make(row);
            returned = row;
            return value;
        } catch (CsvFormat.BadRowException e) {
            String message = rows.place(row.line()) + e.getMessage();
            throw e.getCause() == null ? new InputException(message) : new InputException(message, e.getCause());
        }
    }

    private boolean isTotalsToSkip(CsvRow row) throws IOException {
        if (options.totalsRow() == TotalsRow.KEEP || !isLastInFile()) {
            return false;
        } else if (options.totalsRow() == TotalsRow.SKIP) {
            return true;
        }
        throw new InputException(rows.place(row.line()) + ": the last row, " + quote(row)
                + ", may sum up the others. Set withTotalsRow(SKIP) or withTotalsRow(KEEP)");
    }

    private boolean isLastInFile() throws IOException {
        peeked = rows.next();
        if (peeked != null || split.end() == Split.TO_THE_END) {
            return peeked == null;
        }
        try (CsvRows rest = rowsOf(new Split(split.file(), split.end(), Split.TO_THE_END, Split.UNCOUNTED))) {
            return rest.next() == null;
        }
    }

    private InputException ragged(CsvRow row) {
        int width = layout.names().size();
        String column = row.width() < width ? layout.column(row.width()) : "column " + (width + 1);
        return new InputException(rows.place(row.line()) + ", " + column + ": " + quote(row) + " has " + row.width()
                + (row.width() == 1 ? " cell" : " cells") + ", but the header has " + width
                + ". To accept such rows set withRaggedRows(); if the header is further down, withSkipLines(...)");
    }

    private String quote(CsvRow row) {
        return Messages.quote(row.text(layout.dialect().separator()));
    }

    @Override
    public @Nullable String place() {
        return returned == null ? null : rows.place(returned.line()) + ": " + quote(returned);
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }
}
