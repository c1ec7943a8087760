package dev.hibana.engine.io.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.RowEncoder;
import dev.hibana.engine.io.cell.Table;
import dev.hibana.engine.io.text.Utf8Writer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes RFC 4180 with LF line ends. Null is an empty cell, and empty text is a pair of quotes. */
public final class CsvEncoder implements RowEncoder {
    private final Table table = new Table();
    private final Quoting quoting = new Quoting();
    private final Utf8Writer out;
    private final CsvWriter csv;

    public CsvEncoder(OutputStream stream) {
        out = new Utf8Writer(stream);
        csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(quoting)
                .bufferSize(0)
                .build(out);
    }

    public static byte[] header(List<String> columns) throws IOException {
        return line(columns, false);
    }

    private static byte[] line(List<String> columns, boolean allQuoted) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        if (!columns.isEmpty()) {
            CsvEncoder encoder = new CsvEncoder(bytes);
            encoder.quoting.everything = allQuoted;
            encoder.csv.writeRecord(columns);
            encoder.flush();
        }
        return bytes.toByteArray();
    }

    @Override
    public void write(@Nullable Object row) throws IOException {
        List<@Nullable Object> cells = table.cells(row);
        @Nullable String[] texts = new String[cells.size()];
        boolean empty = true;
        for (int i = 0; i < texts.length; i++) {
            Object cell = cells.get(i);
            if (cell != null) {
                texts[i] = Table.text(cell);
                empty = false;
            } else if (row instanceof Map<?, ?>) {
                throw new InputException(
                        "Cannot save a map with no value for " + columns().get(i)
                                + " as CSV, as that would read back as empty text. Put \"\" there, or use a record");
            }
        }
        if (empty) {
            throw new InputException(
                    "Cannot save a row with no values as CSV, as readers skip empty rows. Filter it out, or use saveAsJson");
        }
        quoting.everything = looksLikeHeader(texts);
        if (quoting.everything && Arrays.equals(header(columns()), line(columns(), true))) {
            throw new InputException("Cannot save the row " + columns()
                    + " as CSV, as readers would take it for the header. Filter it out, or use saveAsJson");
        }
        try {
            csv.writeRecord(texts);
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    /** Readers skip a repeated header, so such a row must differ from it in its quotes. */
    private boolean looksLikeHeader(@Nullable String[] texts) {
        for (int i = texts.length - 1; i >= 0; i--) {
            String text = Objects.requireNonNullElse(texts[i], "").strip();
            String name = columns().get(i).strip();
            if (!text.equals(name) && !(i == 0 && text.startsWith("\uFEFF"))) {
                return false;
            }
        }
        return texts.length > 1;
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }

    @Override
    public List<String> columns() {
        return table.columns();
    }

    /** Beyond what the RFC asks, quotes whatever a reader could take for padding, a separator, a mark or a totals row. */
    private static final class Quoting implements QuoteStrategy {
        private boolean everything;

        @Override
        public boolean quoteEmpty(int line, int cell) {
            return true;
        }

        @Override
        public boolean quoteValue(int line, int cell, String text) {
            return everything
                    || text.charAt(0) <= ' '
                    || Character.isWhitespace(text.charAt(0))
                    || Character.isWhitespace(text.charAt(text.length() - 1))
                    || text.charAt(0) == '\uFEFF'
                    || text.indexOf(';') >= 0
                    || text.indexOf('\t') >= 0
                    || text.indexOf('|') >= 0
                    || CsvRow.isTotalLabel(text);
        }
    }
}
