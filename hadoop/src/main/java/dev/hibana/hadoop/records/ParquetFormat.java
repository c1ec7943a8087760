package dev.hibana.hadoop.records;

import static java.util.Objects.requireNonNull;

import dev.hibana.engine.io.FileStatus;
import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.Format;
import dev.hibana.engine.io.IoContext;
import dev.hibana.engine.io.RowReader;
import dev.hibana.engine.io.Split;
import dev.hibana.hadoop.parts.LibraryLogs;
import dev.hibana.hadoop.parts.SeekableFile;
import dev.hibana.hadoop.parts.SplitReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Parquet files, cut between their groups of rows. */
public record ParquetFormat<R>(Class<R> type) implements Format<R> {
    private static final String WHAT = "a Parquet file";

    /** Refuses a record that no file can match. */
    public ParquetFormat {
        LibraryLogs.quiet();
        Shape.of(type);
    }

    @Override
    public String name() {
        return "Parquet";
    }

    @Override
    public boolean reads(FileStatus file) {
        return !file.name().equals("_metadata") && !file.name().equals("_common_metadata");
    }

    @Override
    public List<Split> split(FileStore store, FileStatus status, long size) throws IOException {
        List<Split> splits = new ArrayList<>();
        long start = 0;
        try (SeekableFile file = new SeekableFile(store, status)) {
            try (ParquetFileReader reader =
                    ParquetFileReader.open(new Input(file), options().build())) {
                for (BlockMetaData group : reader.getRowGroups()) {
                    if (group.getRowCount() > 0 && group.getStartingPos() - start >= size) {
                        splits.add(new Split(status, start, group.getStartingPos(), 0));
                        start = group.getStartingPos();
                    }
                }
            } catch (IOException | RuntimeException e) {
                throw file.failure(WHAT, e);
            }
        }
        splits.add(new Split(status, start, Long.MAX_VALUE, 0));
        return splits;
    }

    @Override
    public RowReader<R> open(FileStore store, Split split, IoContext context) throws IOException {
        return new SplitReader<>(
                WHAT,
                store,
                split,
                file -> new Groups(
                        ParquetFileReader.open(
                                new Input(file),
                                options().withRange(split.start(), split.end()).build()),
                        split.path()));
    }

    private static ParquetReadOptions.Builder options() {
        return ParquetReadOptions.builder(new HadoopParquetConfiguration(new Configuration(false)))
                .usePageChecksumVerification();
    }

    private final class Groups implements SplitReader.Rows<R> {
        private final ParquetFileReader file;
        private final ParquetRows rows;
        private final MessageColumnIO columns;
        private @Nullable RecordReader<Object> group;
        private long left;

        Groups(ParquetFileReader file, String path) {
            this.file = file;
            MessageType schema = file.getFileMetaData().getSchema();
            rows = new ParquetRows(schema, Shape.of(type), path);
            file.setRequestedSchema(rows.wanted());
            columns =
                    new ColumnIOFactory(file.getFileMetaData().getCreatedBy()).getColumnIO(rows.wanted(), schema, true);
        }

        @Override
        public @Nullable R next() throws IOException {
            while (left == 0) {
                group = null; // Frees its pages before the next are read.
                PageReadStore pages = file.readNextRowGroup();
                if (pages == null) {
                    return null;
                }
                left = pages.getRowCount();
                group = columns.getRecordReader(pages, rows);
            }
            left--;
            return type.cast(requireNonNull(group).read());
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    private record Input(SeekableFile file) implements InputFile {
        @Override
        public long getLength() {
            return file.length();
        }

        @Override
        public SeekableInputStream newStream() {
            return new DelegatingSeekableInputStream(file) {
                @Override
                public long getPos() {
                    return file.getPos();
                }

                @Override
                public void seek(long position) throws IOException {
                    file.seek(position);
                }
            };
        }

        /** How Parquet's own messages call it. */
        @Override
        public String toString() {
            return "it";
        }
    }
}
