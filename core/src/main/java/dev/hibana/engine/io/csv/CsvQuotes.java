package dev.hibana.engine.io.csv;

/**
 * Follows the quotes in CSV text without parsing it, hopping from one to the next by the parser's rule: a quote opens only
 * at the start of a cell.
 */
final class CsvQuotes {
    private static final long CLOSED = -1;

    private final CsvDialect dialect;
    private long openedAt = CLOSED;

    /** Takes a part of a block that is outside quotes. */
    interface Unquoted {
        void accept(int from, int to);
    }

    CsvQuotes(CsvDialect dialect) {
        this.dialect = dialect;
    }

    /** Goes through the rest of the next block of whole lines, whose first character is at the given offset. */
    void scan(String block, int from, long offset, Unquoted unquoted) {
        int position = from;
        while (position < block.length()) {
            int quote = block.indexOf('"', position);
            int stop = quote < 0 ? block.length() : quote;
            if (!isOpen()) {
                unquoted.accept(position, stop);
                if (quote >= 0 && startsCell(block, quote)) {
                    openedAt = offset + quote;
                }
            } else if (quote >= 0 && block.startsWith("\"", quote + 1)) {
                stop++;
            } else if (quote >= 0) {
                openedAt = CLOSED;
            }
            position = stop + 1;
        }
    }

    boolean isOpen() {
        return openedAt != CLOSED;
    }

    /** Returns the offset of the quote that is open. */
    long openedAt() {
        return openedAt;
    }

    /** Returns how far before an offset the open quote is, or 0 if none is open. */
    long openFor(long offset) {
        return isOpen() ? offset - openedAt : 0;
    }

    private boolean startsCell(String block, int quote) {
        for (int i = quote - 1; i >= 0; i--) {
            char c = block.charAt(i);
            if (c == dialect.separator() || c == '\n' || c == '\r') {
                return true;
            } else if (c > ' ' || !dialect.padded()) {
                return false;
            }
        }
        return true;
    }
}
