package dev.hibana.engine.io.csv;

import dev.hibana.engine.io.Split;
import dev.hibana.engine.io.text.LineCounts;
import dev.hibana.engine.io.text.TextBlocks;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The text of a split after some lines have been skipped, as a reader for the CSV parser.
 *
 * <p>The parser takes three times a cell's size to gather it. So once a quoted cell has grown long, this reads ahead to its
 * end, and refuses one that has none before the parser runs out of memory.
 */
final class CsvText extends Reader {
    private static final int LONG_CELL = 2 << 20;

    private final TextBlocks blocks;
    private final CsvQuotes quotes;
    private final Deque<String> ahead = new ArrayDeque<>();
    private long toSkip;
    private long linesFetched;
    private long charactersFetched;
    private String block = "";
    private int position;

    /** The row that the parser is in the middle of cannot be read. */
    static final class BadCellException extends IOException {
        BadCellException(String reason) {
            super(reason);
        }
    }

    CsvText(TextBlocks blocks, long skippedLines, CsvDialect dialect) {
        this.blocks = blocks;
        this.toSkip = skippedLines;
        this.quotes = new CsvQuotes(dialect);
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        while (position == block.length()) {
            if (ahead.isEmpty() && quotes.openFor(charactersFetched) > LONG_CELL) {
                fetchRestOfCell();
            }
            if (ahead.isEmpty() && !fetch()) {
                return -1;
            }
            block = ahead.remove();
            position = 0;
        }
        int count = Math.min(length, block.length() - position);
        block.getChars(position, position + count, into, offset);
        position += count;
        return count;
    }

    private void fetchRestOfCell() throws IOException {
        for (long cell = quotes.openedAt(); quotes.openedAt() == cell; ) {
            if (quotes.openFor(charactersFetched) > Split.ROW_LIMIT) {
                throw new BadCellException(CsvRows.OVERLONG_QUOTE);
            } else if (!fetch()) {
                throw new BadCellException(CsvRows.UNCLOSED_QUOTE);
            }
        }
    }

    private boolean fetch() throws IOException {
        String text;
        try {
            text = blocks.next();
        } catch (TextBlocks.BadLineException e) {
            throw blocks.failure(linesFetched + 1, e.getMessage());
        }
        if (text == null) {
            return false;
        }
        int start = 0;
        for (; toSkip > 0 && start < text.length(); toSkip--) {
            start = LineCounts.nextLineStart(text, start, text.length(), text.length());
        }
        quotes.scan(text, start, charactersFetched, (from, to) -> {});
        linesFetched += LineCounts.breaks(text, 0, text.length());
        charactersFetched += text.length();
        ahead.add(text.substring(start));
        return true;
    }

    @Override
    public void close() throws IOException {
        blocks.close();
    }
}
