package dev.hibana.engine.io.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.hibana.engine.io.Cuts;
import dev.hibana.engine.io.FileStatus;
import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.Split;
import dev.hibana.engine.io.UnchangedInput;
import dev.hibana.engine.io.text.LineBlocks;
import dev.hibana.engine.io.text.LineCounts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts a CSV file between rows. A line break may be inside quotes, which shows only from the start of the file, so this
 * reads all of it once.
 */
final class CsvSplitter {

    private final FileStore store;
    private final FileStatus file;
    private final CsvQuotes quotes;
    private final Cuts cuts;
    private final List<Split> splits = new ArrayList<>();
    private long splitStart;
    private long nextCut;

    private CsvSplitter(FileStore store, FileStatus file, CsvDialect dialect, Cuts cuts) {
        this.store = store;
        this.file = file;
        this.quotes = new CsvQuotes(dialect);
        this.cuts = cuts;
        this.nextCut = cuts.after(0);
    }

    static List<Split> split(FileStore store, FileStatus file, CsvLayout layout, int markLength, long size)
            throws IOException {
        CsvSplitter splitter = new CsvSplitter(store, file, layout.dialect(), new Cuts(store, file, size));
        splitter.scan(markLength, layout.linesAbove());
        splitter.cutAt(Split.TO_THE_END);
        return splitter.splits;
    }

    private void scan(int markLength, long linesAbove) throws IOException {
        long offset = markLength;
        long toSkip = linesAbove;
        try (LineBlocks blocks =
                new LineBlocks(new UnchangedInput(store, file, offset), offset, true, Split.TO_THE_END)) {
            for (ByteBuffer bytes = blocks.next(); bytes != null; bytes = blocks.next()) {
                String block = new String(bytes.array(), bytes.arrayOffset(), bytes.limit(), ISO_8859_1);
                int from = 0;
                for (; toSkip > 0 && from < block.length(); toSkip--) {
                    from = LineCounts.nextLineStart(block, from, block.length(), block.length());
                }
                long blockOffset = offset;
                quotes.scan(block, from, offset, (start, end) -> cutBetween(block, start, end, blockOffset));
                offset = blocks.offset();
                if (quotes.openFor(offset) > Split.ROW_LIMIT) {
                    throw failure(quotes.openedAt(), CsvRows.OVERLONG_QUOTE);
                }
            }
        } catch (LineBlocks.LineTooLongException e) {
            throw failure(offset, "the line " + Split.OVER_ROW_LIMIT);
        }
        if (quotes.isOpen()) {
            throw failure(quotes.openedAt(), CsvRows.UNCLOSED_QUOTE);
        }
    }

    /** Makes the cuts that are due in a stretch outside quotes. */
    private void cutBetween(String block, int from, int to, long offset) {
        while (nextCut - 1 - offset < to) {
            int next = LineCounts.nextLineStart(block, (int) Math.max(from, nextCut - 1 - offset), to, -1);
            if (next < 0 || offset + next == file.size()) {
                return;
            }
            cutAt(offset + next);
        }
    }

    private void cutAt(long offset) {
        splits.add(new Split(file, splitStart, offset, splitStart == 0 ? 0 : Split.UNCOUNTED));
        splitStart = offset;
        nextCut = cuts.after(offset);
    }

    private InputException failure(long offset, String reason) throws IOException {
        long line = LineCounts.before(store, new Split(file, offset + 1, Split.TO_THE_END, Split.UNCOUNTED));
        return new InputException(file.path() + ", line " + line + ": " + reason);
    }
}
