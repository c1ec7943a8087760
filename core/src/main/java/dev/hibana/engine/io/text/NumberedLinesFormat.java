package dev.hibana.engine.io.text;

import dev.hibana.Line;
import dev.hibana.engine.io.FileStatus;
import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.Format;
import dev.hibana.engine.io.IoContext;
import dev.hibana.engine.io.RowReader;
import dev.hibana.engine.io.Split;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lines of text with their file and number. The lines before each split are counted once, when the file is cut. */
record NumberedLinesFormat(@Nullable String charsetName) implements Format<Line> {
    @Override
    public String name() {
        return "numbered lines";
    }

    @Override
    public List<Split> split(FileStore store, FileStatus file, long size) throws IOException {
        return LineCounts.counted(store, new TextFormat(charsetName).split(store, file, size));
    }

    @Override
    public RowReader<Line> open(FileStore store, Split split, IoContext context) throws IOException {
        LineReader lines = new LineReader(store, split, charsetName);
        return new RowReader<>() {
            @Override
            public @Nullable Line next() throws IOException {
                String text = lines.next();
                return text == null ? null : new Line(split.path(), split.linesBefore() + lines.linesRead(), text);
            }

            @Override
            public @Nullable String place() {
                return lines.place();
            }

            @Override
            public void close() throws IOException {
                lines.close();
            }
        };
    }
}
