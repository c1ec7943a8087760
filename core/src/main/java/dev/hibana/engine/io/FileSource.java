package dev.hibana.engine.io;

import dev.hibana.Compression;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Files in one format, with large ones cut and small ones packed so that partitions are about the same size. */
record FileSource<T>(String path, Format<T> format, List<Partition> layout, long bytes) implements Source<T> {
    private static final long SMALLEST_SPLIT = 256 << 10;
    private static final long LARGEST_SPLIT = 64 << 20;
    private static final int AIMED_PARTITIONS = 64;

    /** Opening a file takes about as long as reading this many bytes. */
    private static final long OPENING_COST = 2 << 10;

    record Partition(List<Split> splits, List<String> hosts) {}

    /** Lists and cuts the files. A split size of 0 leaves it to the data. */
    static <T> FileSource<T> plan(FileStore store, String path, Format<T> format, long splitSize) throws IOException {
        List<FileStatus> files =
                InputFiles.find(store, path).stream().filter(format::reads).toList();
        long bytes = 0;
        for (FileStatus file : files) {
            bytes += Split.whole(file).estimatedBytes();
        }
        long share = (bytes + files.size() * OPENING_COST) / AIMED_PARTITIONS;
        long size = splitSize > 0 ? splitSize : Math.max(SMALLEST_SPLIT, Math.min(LARGEST_SPLIT, share));

        List<Partition> layout = new ArrayList<>();
        List<Split> packed = new ArrayList<>();
        long packedCost = 0;
        for (FileStatus file : files) {
            Split whole = Split.whole(file);
            boolean cut = file.size() > size && whole.compression() == Compression.NONE;
            for (Split split : cut ? format.split(store, file, size) : List.of(whole)) {
                long cost = split.estimatedBytes() + OPENING_COST;
                if (!packed.isEmpty() && packedCost + cost > size) {
                    layout.add(partition(store, packed));
                    packed.clear();
                    packedCost = 0;
                }
                packed.add(split);
                packedCost += cost;
            }
        }
        layout.add(partition(store, packed));
        return new FileSource<>(path, format, List.copyOf(layout), bytes);
    }

    private static Partition partition(FileStore store, List<Split> splits) throws IOException {
        Split largest = null;
        for (Split split : splits) {
            if (largest == null || split.storedBytes() > largest.storedBytes()) {
                largest = split;
            }
        }
        List<String> hosts =
                largest == null ? List.of() : store.hosts(largest.path(), largest.start(), largest.storedBytes());
        return new Partition(List.copyOf(splits), List.copyOf(hosts));
    }

    @Override
    public int partitions() {
        return layout.size();
    }

    @Override
    public long storedBytes(int partition) {
        long stored = 0;
        for (Split split : layout.get(partition).splits()) {
            stored += split.storedBytes();
        }
        return stored;
    }

    @Override
    public List<String> hosts(int partition) {
        return layout.get(partition).hosts();
    }

    @Override
    public RowReader<T> open(int partition, IoContext context) throws IOException {
        FileStore store = context.stores().of(path);
        List<Split> splits = layout.get(partition).splits();
        return splits.size() == 1
                ? format.open(store, splits.get(0), context)
                : new PackedReader<>(format, store, splits.iterator(), context);
    }

    @Override
    public String describe() {
        return format.name() + " of " + path;
    }

    @Override
    public boolean namesClasses() {
        return format.namesClasses();
    }

    @Override
    public Object identity() {
        return List.of(path, format, layout.stream().map(Partition::splits).toList());
    }
}
