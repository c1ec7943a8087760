package dev.hibana.hadoop.records;

import static java.util.Objects.requireNonNull;

import dev.hibana.engine.io.FileStatus;
import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.Format;
import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.IoContext;
import dev.hibana.engine.io.RowReader;
import dev.hibana.engine.io.Split;
import dev.hibana.hadoop.parts.SeekableFile;
import dev.hibana.hadoop.parts.SplitReader;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** Avro container files. A split has the blocks whose marks start in it. */
public record AvroFormat<R>(Class<R> type) implements Format<R> {
    /** Refuses a record that no file can match. */
    public AvroFormat {
        Shape.of(type);
    }

    @Override
    public String name() {
        return "Avro";
    }

    @Override
    public boolean reads(FileStatus file) {
        return !file.name().endsWith(".avsc");
    }

    @Override
    public List<Split> split(FileStore store, FileStatus file, long size) throws IOException {
        return Split.evenly(store, file, size);
    }

    @Override
    public RowReader<R> open(FileStore store, Split split, IoContext context) throws IOException {
        return new SplitReader<>("an Avro file", store, split, file -> {
            DataFileReader<R> reader = new DataFileReader<>(new Seeking(file), new Datums(split.path()));
            reader.sync(split.start());
            return new Blocks<>(reader, Math.min(split.end(), file.length()));
        });
    }

    private record Blocks<R>(DataFileReader<R> reader, long end) implements SplitReader.Rows<R> {
        @Override
        public @Nullable R next() throws IOException {
            if (reader.pastSync(end)) {
                return null;
            }
            if (reader.hasNext()) {
                return reader.next(null);
            }
            // Avro takes a block that is cut short for the end.
            throw new EOFException("it ends inside a block");
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }

    private final class Datums implements DatumReader<R> {
        private final String file;
        private AvroReaders.@Nullable Reader reader;

        Datums(String file) {
            this.file = file;
        }

        @Override
        public void setSchema(Schema schema) {
            reader = new AvroReaders(file).of(schema, Shape.of(type));
        }

        @Override
        public R read(@Nullable R reuse, Decoder in) throws IOException {
            Object row = requireNonNull(reader).read(in);
            if (row == null) {
                throw new InputException(file + " has a row that is null");
            }
            return type.cast(row);
        }
    }

    private record Seeking(SeekableFile file) implements SeekableInput {
        @Override
        public void seek(long position) throws IOException {
            file.seek(position);
        }

        @Override
        public long tell() {
            return file.getPos();
        }

        @Override
        public long length() {
            return file.length();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            return file.read(bytes, offset, length);
        }

        @Override
        public void close() {}
    }
}
