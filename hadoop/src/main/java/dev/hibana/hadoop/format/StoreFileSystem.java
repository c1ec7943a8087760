package dev.hibana.hadoop.format;

import dev.hibana.engine.io.FileStatus;
import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.FileStores;
import dev.hibana.hadoop.parts.SeekableFile;
import dev.hibana.hadoop.store.HadoopPaths;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;

/**
 * Lets an input format read the engine's own stores: the driver's disk from any machine, as {@code driver:/path}, and
 * {@code hibana://} with the application's credentials.
 */
final class StoreFileSystem extends OneWayFileSystem {
    private static final String PLAIN = "driver";

    /** The size of a split, unless the format is told another. */
    private static final long BLOCK_BYTES = 32 << 20;

    static Loan serve(Configuration job, FileStores stores) {
        return new Loan(job, stores, StoreFileSystem.class, PLAIN, "hibana");
    }

    /** Takes an absolute path of the engine's. */
    static Path pathOf(String name) {
        return name.startsWith("/") ? new Path(PLAIN, null, name) : HadoopPaths.toHadoop(name);
    }

    /** Returns the engine's form of a path. */
    static String nameOf(Path path) {
        String scheme = path.toUri().getScheme();
        return scheme == null || scheme.equals(PLAIN) ? path.toUri().getPath() : HadoopPaths.fromHadoop(path);
    }

    @Override
    String advice() {
        return "An input format may only read there";
    }

    @Override
    public org.apache.hadoop.fs.FileStatus getFileStatus(Path path) throws IOException {
        return statusOf(find(path));
    }

    @Override
    public org.apache.hadoop.fs.FileStatus[] listStatus(Path path) throws IOException {
        FileStatus found = find(path);
        return (found.isFolder() ? store().list(found.path(), "") : List.of(found))
                .stream()
                        .sorted(Comparator.comparing(FileStatus::path))
                        .map(StoreFileSystem::statusOf)
                        .toArray(org.apache.hadoop.fs.FileStatus[]::new);
    }

    @Override
    public FSDataInputStream open(Path file, int bufferSize) throws IOException {
        return new FSDataInputStream(new SeekableFile(store(), find(file)));
    }

    @Override
    public BlockLocation[] getFileBlockLocations(org.apache.hadoop.fs.FileStatus file, long start, long length)
            throws IOException {
        String name = nameOf(file.getPath());
        TreeSet<Long> ends = new TreeSet<>(store().boundaries(name));
        ends.add(file.getLen());
        List<BlockLocation> blocks = new ArrayList<>();
        long from = 0;
        for (long end : ends) {
            if (end > start && from - start < length) {
                String[] hosts = store().hosts(name, from, end - from).toArray(String[]::new);
                blocks.add(new BlockLocation(hosts, hosts, from, end - from));
            }
            from = end;
        }
        return blocks.toArray(BlockLocation[]::new);
    }

    private FileStore store() throws IOException {
        return Loan.to(this, FileStores.class).of(nameOf(getWorkingDirectory()));
    }

    private FileStatus find(Path path) throws IOException {
        String name = nameOf(makeQualified(path));
        FileStatus found = store().status(name);
        if (found == null) {
            throw new FileNotFoundException(name + " does not exist");
        }
        return found;
    }

    private static org.apache.hadoop.fs.FileStatus statusOf(FileStatus file) {
        return new org.apache.hadoop.fs.FileStatus(
                file.size(), file.isFolder(), 1, BLOCK_BYTES, 0, pathOf(file.path()));
    }
}
