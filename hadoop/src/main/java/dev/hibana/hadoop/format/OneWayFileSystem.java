package dev.hibana.hadoop.format;

import dev.hibana.engine.io.InputException;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/** A file system that refuses by name all that its subclass does not do. */
abstract class OneWayFileSystem extends FileSystem {
    private URI root = URI.create("");

    /** Says what to do about a refusal. */
    abstract String advice();

    @Override
    public void initialize(URI name, Configuration configuration) throws IOException {
        super.initialize(name, configuration);
        setConf(configuration);
        root = new Path(name.getScheme(), name.getAuthority(), "/").toUri();
    }

    @Override
    public URI getUri() {
        return root;
    }

    @Override
    public String getScheme() {
        return root.getScheme();
    }

    @Override
    public Path getWorkingDirectory() {
        return new Path(root);
    }

    @Override
    public void setWorkingDirectory(Path folder) {
        throw refusal("change the working folder to", folder);
    }

    @Override
    public FSDataInputStream open(Path file, int bufferSize) throws IOException {
        throw refusal("read", file);
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        throw refusal("list", path);
    }

    @Override
    public FSDataOutputStream create(
            Path file,
            FsPermission permission,
            boolean overwrite,
            int bufferSize,
            short replicas,
            long blockSize,
            Progressable progress)
            throws IOException {
        throw refusal("write", file);
    }

    @Override
    public boolean mkdirs(Path folder, FsPermission permission) {
        throw refusal("make", folder);
    }

    @Override
    public FSDataOutputStream append(Path file, int bufferSize, Progressable progress) {
        throw refusal("append to", file);
    }

    @Override
    public boolean rename(Path from, Path to) {
        throw refusal("rename", from);
    }

    @Override
    public boolean delete(Path path, boolean recursive) {
        throw refusal("delete", path);
    }

    private InputException refusal(String verb, Path path) {
        return new InputException("The format tried to " + verb + " " + path + ". " + advice());
    }
}
