package dev.hibana.engine.io.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.hibana.engine.io.Split;
import dev.hibana.engine.io.text.TextBlocks;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows of a split that are not empty, as cells of text. */
final class CsvRows implements Closeable {
    static final String UNCLOSED_QUOTE = "a quote that opens in this row is not closed";
    static final String OVERLONG_QUOTE = "the row " + Split.OVER_ROW_LIMIT + ", or " + UNCLOSED_QUOTE;

    /** The parser wants room for one more read beside the cell that it is gathering. */
    private static final int PARSER_SLACK = 32 << 10;

    private final TextBlocks blocks;
    private final Cells cells;
    private final Iterator<CsvRow> rows;

    CsvRows(TextBlocks blocks, long skippedLines, CsvDialect dialect, boolean trimming, int longestCell) {
        this.blocks = blocks;
        this.cells = new Cells(skippedLines, trimming || dialect.padded());
        this.rows = CsvReader.builder()
                .fieldSeparator(dialect.separator())
                .trimWhitespacesAroundQuotes(dialect.padded())
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(longestCell + PARSER_SLACK)
                .build(cells, new CsvText(blocks, skippedLines, dialect))
                .iterator();
    }

    @Nullable
    CsvRow next() throws IOException {
        try {
            return rows.hasNext() ? rows.next() : null;
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CsvText.BadCellException cause) {
                throw blocks.failure(cells.line, cause.getMessage());
            }
            throw Objects.requireNonNull(e.getCause());
        } catch (CsvParseException e) {
            // The parser wraps whatever is thrown beneath it.
            if (e.getCause() instanceof RuntimeException cause) {
                throw cause;
            } else if (e.getCause() instanceof Error cause) {
                throw cause;
            }
            throw blocks.failure(cells.line, reason(String.valueOf(e.getMessage())));
        }
    }

    private static String reason(String parserMessage) {
        if (parserMessage.startsWith("Unclosed")) {
            return UNCLOSED_QUOTE;
        } else if (parserMessage.startsWith("The maximum buffer size")) {
            return UNCLOSED_QUOTE + ", or a cell is too long: a row may have 64 MiB, and a name in the header 1 MiB";
        }
        return "text follows a closing quote. A quote inside quotes must be doubled, as in \"5\"\" nail\"";
    }

    String place(long line) {
        return blocks.place(line);
    }

    @Override
    public void close() throws IOException {
        blocks.close();
    }

    /** Unlike the parser's own handlers, this one tells an empty cell from empty quotes. */
    private final class Cells extends CsvCallbackHandler<CsvRow> {
        private final long skippedLines;
        private final boolean trimming;
        private List<@Nullable String> row = new ArrayList<>();
        private long line;
        private long length;
        private int quotedCells;
        private boolean empty;
        private boolean labelledTotal;

        Cells(long skippedLines, boolean trimming) {
            this.skippedLines = skippedLines;
            this.trimming = trimming;
        }

        @Override
        protected void beginRecord(long startingLine) {
            row = new ArrayList<>(row.size());
            line = skippedLines + startingLine;
            length = -1;
            quotedCells = 0;
            empty = true;
        }

        @Override
        protected void addField(char[] buffer, int offset, int count, boolean quoted) {
            length += count + 1;
            if (length > Split.ROW_LIMIT) {
                throw blocks.failure(line, "the row " + Split.OVER_ROW_LIMIT);
            }
            String text = count == 0 ? "" : new String(buffer, offset, count);
            if (trimming && !quoted) {
                text = text.strip();
            }
            if (empty && (quoted || !text.isBlank())) {
                empty = false;
                labelledTotal = !quoted && CsvRow.isTotalLabel(text);
            }
            quotedCells += quoted ? 1 : 0;
            row.add(quoted || !text.isEmpty() ? text : null);
        }

        @Override
        protected @Nullable CsvRow buildRecord() {
            return empty ? null : new CsvRow(line, row, quotedCells, labelledTotal);
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return row.size();
        }

        @Override
        protected void setComment(char[] buffer, int offset, int count) {
            throw new IllegalStateException("Comments are not turned on");
        }

        @Override
        protected void setEmpty() {
            empty = true;
        }
    }
}
