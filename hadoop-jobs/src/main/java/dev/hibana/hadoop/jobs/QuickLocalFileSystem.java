package dev.hibana.hadoop.jobs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * Hadoop's local file system, with the same files and checksums. It has larger buffers, and starts no {@code chmod}
 * process for each file and folder that it makes.
 */
public final class QuickLocalFileSystem extends LocalFileSystem {
    private static final int BUFFER_BYTES = 64 << 10;

    /** For Hadoop, which finds it through {@code fs.file.impl}. */
    public QuickLocalFileSystem() {
        super(new Raw());
    }

    @Override
    public FSDataInputStream open(Path file, int bufferBytes) throws IOException {
        return super.open(file, Math.max(bufferBytes, BUFFER_BYTES));
    }

    @Override
    public FSDataOutputStream create(
            Path file,
            FsPermission permission,
            boolean overwrite,
            int bufferBytes,
            short replication,
            long blockBytes,
            Progressable progress)
            throws IOException {
        return super.create(
                file, permission, overwrite, Math.max(bufferBytes, BUFFER_BYTES), replication, blockBytes, progress);
    }

    private static final class Raw extends RawLocalFileSystem {
        @Override
        public void setPermission(Path path, FsPermission permission) throws IOException {
            if (permission.getStickyBit()) {
                super.setPermission(path, permission);
                return;
            }
            String symbols = permission.getUserAction().SYMBOL
                    + permission.getGroupAction().SYMBOL
                    + permission.getOtherAction().SYMBOL;
            Files.setPosixFilePermissions(pathToFile(path).toPath(), PosixFilePermissions.fromString(symbols));
        }
    }
}
