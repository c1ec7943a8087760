package dev.hibana.hadoop.format;

import dev.hibana.Pair;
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
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Sequence files, listed and cut by the engine. */
public record SequenceFormat<K extends Writable, V extends Writable>(PairTypes<K, V> types)
        implements Format<Pair<K, V>> {
    /** Above any header, so that only a file's first split starts inside it. */
    private static final long SMALLEST_SPLIT = 256 << 10;

    private static final int MARK_BYTES = 20;

    @Override
    public String name() {
        return "sequence files";
    }

    @Override
    public List<Split> split(FileStore store, FileStatus file, long size) throws IOException {
        return Split.evenly(store, file, Math.max(size, SMALLEST_SPLIT));
    }

    @Override
    public RowReader<Pair<K, V>> open(FileStore store, Split split, IoContext context) throws IOException {
        return new SplitReader<>("a sequence file", store, split, file -> new Records(file, split));
    }

    private final class Records implements SplitReader.Rows<Pair<K, V>> {
        private final Configuration configuration = new Configuration(SharedConfiguration.INSTANCE);
        private final SequenceFile.Reader reader;
        private final Split split;
        private final Class<? extends K> keyType;
        private final Class<? extends V> valueType;
        private boolean ended;

        Records(SeekableFile file, Split split) throws IOException {
            this.split = split;
            // The file names its classes, which may be the program's own.
            boolean ownValues = types.value().getClassLoader() != Writable.class.getClassLoader();
            configuration.setClassLoader((ownValues ? types.value() : types.key()).getClassLoader());
            reader = new SequenceFile.Reader(
                    configuration,
                    SequenceFile.Reader.stream(new FSDataInputStream(file)),
                    SequenceFile.Reader.length(file.length()));
            if (!types.key().isAssignableFrom(reader.getKeyClass())
                    || !types.value().isAssignableFrom(reader.getValueClass())) {
                throw new InputException(split.path() + " holds " + reader.getKeyClassName() + " and "
                        + reader.getValueClassName() + ", not " + types.key().getName() + " and "
                        + types.value().getName());
            }
            keyType = reader.getKeyClass().asSubclass(types.key());
            valueType = reader.getValueClass().asSubclass(types.value());
            if (split.start() > reader.getPosition()) {
                reader.sync(split.start());
            }
            ended = reader.getPosition() >= split.end();
        }

        @Override
        public @Nullable Pair<K, V> next() throws IOException {
            if (ended) {
                return null;
            }
            long before = reader.getPosition();
            K key = blank(keyType);
            if (!reader.next(key)) {
                ended = true;
                // Hadoop takes a block that is cut short for the end. A writer may leave a last sync mark.
                long unread = split.file().size() - before;
                if (unread > 0 && (reader.isBlockCompressed() || unread != MARK_BYTES)) {
                    throw new EOFException("it ends inside a block");
                }
                return null;
            }
            ended = before >= split.end() && reader.syncSeen();
            if (ended) {
                return null;
            }
            V value = blank(valueType);
            reader.getCurrentValue(value);
            return Pair.of(key, value);
        }

        private <T> T blank(Class<T> type) {
            return type == NullWritable.class
                    ? type.cast(NullWritable.get())
                    : ReflectionUtils.newInstance(type, configuration);
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
