package dev.hibana.engine.io.spreadsheet;

import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.Messages;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Writes the rows that {@link SheetEncoder}s staged as an .xlsx file. No cell is ever a formula. */
public final class Spreadsheet implements Closeable {
    private static final int MOST_ROWS = 1_048_575;
    private static final int MOST_COLUMNS = 16_384;
    private static final int MOST_CHARACTERS = 32_767;
    private static final int CELLS_IN_MEMORY = 10_000;

    /** What XML cannot hold, and an underscore that would be read as the start of the format's escape for that. */
    private static final Pattern NEEDS_ESCAPE =
            Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\p{Cs}\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4})");

    private final Workbook workbook;
    private final Worksheet sheet;
    private final int width;
    private int row;

    public Spreadsheet(OutputStream out, List<String> columns) {
        if (columns.size() > MOST_COLUMNS) {
            throw new InputException("A spreadsheet holds 16,384 columns, not " + columns.size() + ". Use saveAsCsv");
        }
        workbook = new Workbook(out, "Hibana", null);
        sheet = workbook.newWorksheet("Rows");
        width = columns.size();
        sheet.freezePane(0, 1);
        for (int column = 0; column < width; column++) {
            requireShort(columns.get(column), "names");
            text(column, columns.get(column));
            sheet.style(0, column).bold().set();
        }
    }

    static void requireRoom(long rows) {
        if (rows > MOST_ROWS) {
            throw new InputException(
                    "A spreadsheet holds 1,048,575 rows under its header, and there are more. Use saveAsCsv");
        }
    }

    static void requireShort(String text, String column) {
        if (text.length() > MOST_CHARACTERS) {
            throw new InputException("A spreadsheet's cell holds 32,767 characters, and " + Messages.quote(text)
                    + " in the column " + column + " has " + text.length() + ". Shorten it, or use saveAsCsv");
        }
    }

    public void addRows(InputStream staged) throws IOException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(staged, 64 << 10));
        for (int kind; (kind = in.read()) >= 0; ) {
            requireRoom(++row);
            for (int column = 0; column < width; column++) {
                addCell(column, column == 0 ? kind : in.readByte(), in);
            }
            if (row % (1 + CELLS_IN_MEMORY / width) == 0) {
                sheet.flush();
            }
        }
    }

    private void addCell(int column, int kind, DataInputStream in) throws IOException {
        if (kind == SheetEncoder.EMPTY) {
            return;
        }
        byte[] chars = new byte[Character.BYTES * in.readInt()];
        in.readFully(chars);
        String text = ByteBuffer.wrap(chars).asCharBuffer().toString();
        switch (kind) {
            case SheetEncoder.NUMBER -> sheet.value(row, column, new BigDecimal(text));
            case SheetEncoder.BOOLEAN -> sheet.value(row, column, Boolean.valueOf(text));
            case SheetEncoder.DATE -> time(column, LocalDate.parse(text).atStartOfDay(), "yyyy-mm-dd");
            case SheetEncoder.DATE_TIME -> time(column, LocalDateTime.parse(text), "yyyy-mm-dd hh:mm:ss");
            default -> text(column, text);
        }
    }

    /** Counts the days here, so that the machine's time zone plays no part. */
    private void time(int column, LocalDateTime time, String format) {
        Duration sinceEpoch = Duration.between(LocalDateTime.of(1899, 12, 30, 0, 0), time);
        sheet.value(
                row, column, sinceEpoch.toMillis() / (double) Duration.ofDays(1).toMillis());
        sheet.style(row, column).format(format).set();
        sheet.width(column, format.length() + 2);
    }

    /** Strings are inline, as shared ones would all stay in memory. Only rich text keeps the spaces around it. */
    private void text(int column, String text) {
        String escaped = NEEDS_ESCAPE
                .matcher(text)
                .replaceAll(
                        found -> String.format("_x%04X_", (int) found.group().charAt(0)));
        if (escaped.equals(escaped.strip()) && escaped.indexOf('\n') < 0) {
            sheet.inlineString(row, column, escaped);
        } else {
            sheet.inlineString(
                    row, column, RichText.builder().run(escaped).end().build());
        }
    }

    @Override
    public void close() throws IOException {
        workbook.close();
    }
}
