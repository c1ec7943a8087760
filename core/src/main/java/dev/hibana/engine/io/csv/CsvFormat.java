package dev.hibana.engine.io.csv;

import dev.hibana.CsvOptions;
import dev.hibana.engine.io.FileStatus;
import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.Format;
import dev.hibana.engine.io.IoContext;
import dev.hibana.engine.io.PackedReader;
import dev.hibana.engine.io.RowReader;
import dev.hibana.engine.io.Split;
import dev.hibana.engine.io.text.Encoding;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CSV files, whose rows become records or maps. */
interface CsvFormat<T> extends Format<T> {
    CsvOptions options();

    /** Returns the names that the header must have. */
    List<String> wanted();

    RowMaker<T> maker(String path, CsvLayout layout);

    /** Makes a value of each row of one file. */
    interface RowMaker<T> {
        T make(CsvRow row) throws BadRowException;
    }

    /** Thrown without the file and line, which the caller knows. */
    final class BadRowException extends Exception {
        BadRowException(String messageAfterLine, @Nullable Throwable cause) {
            super(messageAfterLine, cause);
        }
    }

    @Override
    default String name() {
        return "CSV";
    }

    @Override
    default List<Split> split(FileStore store, FileStatus file, long size) throws IOException {
        Encoding encoding = Encoding.of(store, file, options().text().charsetName());
        CsvLayout layout = CsvLayout.find(store, file, options(), wanted());
        return layout != null && encoding.extendsAscii() && layout.dialect().separator() < 0x80
                ? CsvSplitter.split(store, file, layout, encoding.markLength(), size)
                : List.of(Split.whole(file));
    }

    @Override
    default RowReader<T> open(FileStore store, Split split, IoContext context) throws IOException {
        CsvLayout layout = CsvLayout.find(store, split.file(), options(), wanted());
        return layout == null
                ? new PackedReader<>(this, store, Collections.emptyIterator(), context)
                : new CsvTableReader<>(store, split, options(), layout, maker(split.path(), layout));
    }
}
