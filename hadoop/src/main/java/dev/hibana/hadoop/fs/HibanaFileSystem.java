package dev.hibana.hadoop.fs;

import static java.util.Objects.requireNonNull;

import dev.hibana.fs.client.FileOutput;
import dev.hibana.fs.client.FileSystemClient;
import dev.hibana.fs.client.FsUrl;
import dev.hibana.fs.client.Mounts;
import dev.hibana.fs.protocol.ChunkInfo;
import dev.hibana.fs.protocol.FileInfo;
import dev.hibana.fs.protocol.FsPaths;
import dev.hibana.fs.protocol.NodeRef;
import dev.hibana.fs.protocol.Tuning;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * {@code hibana://host:port/path} for Hadoop, which finds this class by itself. The cluster's credentials are in the folder
 * that {@value #CREDENTIALS} names, or else where Hibana looks for them.
 */
public final class HibanaFileSystem extends FileSystem {
    /** The setting that names the folder of credentials. */
    public static final String CREDENTIALS = "fs.hibana.credentials";

    private URI root = URI.create(FsUrl.SCHEME + ":///");
    private Path workingFolder = new Path(root);
    private String user = "";
    private @Nullable FileSystemClient client;

    private interface Call<T> {
        T on(FileSystemClient client) throws IOException;
    }

    /** For {@link ServiceLoader}. */
    public HibanaFileSystem() {}

    @Override
    public void initialize(URI name, Configuration configuration) throws IOException {
        super.initialize(name, configuration);
        setConf(configuration);
        String credentials = configuration.getTrimmed(CREDENTIALS, "");
        client = Mounts.shared(
                Objects.requireNonNullElse(name.getAuthority(), ""),
                credentials.isEmpty() ? null : java.nio.file.Path.of(credentials));
        root = URI.create(FsUrl.SCHEME + "://" + name.getRawAuthority());
        user = UserGroupInformation.getCurrentUser().getShortUserName();
        workingFolder = getHomeDirectory();
    }

    @Override
    public String getScheme() {
        return FsUrl.SCHEME;
    }

    @Override
    public URI getUri() {
        return root;
    }

    /** There are no delegation tokens. */
    @Override
    public @Nullable String getCanonicalServiceName() {
        return null;
    }

    @Override
    public Path getWorkingDirectory() {
        return workingFolder;
    }

    @Override
    public void setWorkingDirectory(Path folder) {
        workingFolder = makeQualified(folder);
    }

    @Override
    public boolean hasPathCapability(Path path, String capability) throws IOException {
        return capability.equals(CommonPathCapabilities.FS_APPEND) || super.hasPathCapability(path, capability);
    }

    @Override
    @SuppressWarnings("deprecation") // The forms that take a path call this one.
    public long getDefaultBlockSize() {
        return Tuning.DEFAULT.chunkBytes();
    }

    @Override
    @SuppressWarnings("deprecation") // The forms that take a path call this one.
    public short getDefaultReplication() {
        return Tuning.DEFAULT_REPLICAS;
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return statusOf(makeQualified(path), call(client -> client.stat(nameOf(path))));
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        FileStatus status = getFileStatus(path);
        if (status.isFile()) {
            return new FileStatus[] {status};
        }
        String folder = nameOf(path);
        // From the root, as Hadoop would take a relative name with a colon for a URI.
        return call(client -> client.list(folder, "")).stream()
                .map(info -> statusOf(makeQualified(new Path(null, null, FsPaths.child(folder, info.name()))), info))
                .toArray(FileStatus[]::new);
    }

    @Override
    public BlockLocation @Nullable [] getFileBlockLocations(@Nullable FileStatus file, long start, long length)
            throws IOException {
        if (file == null || start < 0 || length < 0 || file.isDirectory()) {
            return super.getFileBlockLocations(file, start, length);
        }
        long end = start + Math.min(Math.max(1, length), Long.MAX_VALUE - start);
        return call(client -> client.locate(nameOf(file.getPath()), start, end)).chunks().stream()
                .filter(chunk -> chunk.length() > 0)
                .map(HibanaFileSystem::locationOf)
                .toArray(BlockLocation[]::new);
    }

    @Override
    public FSDataInputStream open(Path file, int bufferSize) throws IOException {
        try {
            return new FSDataInputStream(new HibanaInput(call(client -> client.open(nameOf(file))), statistics));
        } catch (FileSystemException e) {
            throw isFolder(file) ? new FileNotFoundException(file + " is a folder") : e;
        }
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
        if (file.getParent() != null) {
            mkdirs(file.getParent(), permission);
        }
        return createInFolder(file, overwrite, replicas);
    }

    @Override
    public FSDataOutputStream createNonRecursive(
            Path file,
            FsPermission permission,
            EnumSet<CreateFlag> flags,
            int bufferSize,
            short replicas,
            long blockSize,
            Progressable progress)
            throws IOException {
        return createInFolder(file, flags.contains(CreateFlag.OVERWRITE), replicas);
    }

    private FSDataOutputStream createInFolder(Path file, boolean overwrite, int replicas) throws IOException {
        if (overwrite && isFolder(file)) {
            throw new FileAlreadyExistsException(file + " is a folder");
        }
        // Hadoop asks for ten copies of a job's own files.
        int copies = Math.max(1, Math.min(replicas, Tuning.MAX_REPLICAS));
        return streamOf(call(client -> client.create(nameOf(file), copies, overwrite)));
    }

    @Override
    public FSDataOutputStream append(Path file, int bufferSize, Progressable progress) throws IOException {
        return streamOf(call(client -> client.append(nameOf(file))));
    }

    @Override
    public boolean mkdirs(Path folder, FsPermission permission) throws IOException {
        return call(client -> {
            client.makeFolder(nameOf(folder), true);
            return true;
        });
    }

    /** As on HDFS: moves into a folder that has the new name, and returns false where it cannot. */
    @Override
    public boolean rename(Path from, Path to) throws IOException {
        String source = nameOf(from);
        String target =
                isFolder(to) && !source.equals(nameOf(to)) ? FsPaths.child(nameOf(to), from.getName()) : nameOf(to);
        if (source.equals(target)) {
            FileInfo same = client().find(source);
            return same != null && !(same.folder() && source.equals(nameOf(to)));
        }
        try {
            client().rename(source, target, false);
            return true;
        } catch (FileSystemException refused) {
            return false;
        }
    }

    /** What is deleted goes to the file system's trash. */
    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        String name = nameOf(path);
        if (name.equals(FsPaths.ROOT)) {
            if (!recursive && listStatus(path).length > 0) {
                throw new PathIsNotEmptyDirectoryException(path.toString());
            }
            return false;
        }
        try {
            return call(client -> {
                client.delete(name, recursive);
                return true;
            });
        } catch (FileNotFoundException | ParentNotDirectoryException e) {
            return false;
        }
    }

    private FSDataOutputStream streamOf(FileOutput output) {
        return new FSDataOutputStream(new HibanaOutput(output), statistics, output.position());
    }

    private boolean isFolder(Path path) throws IOException {
        FileInfo info = client().find(nameOf(path));
        return info != null && info.folder();
    }

    private String nameOf(Path path) {
        String name = makeQualified(path).toUri().getPath();
        return name.isEmpty() ? FsPaths.ROOT : name;
    }

    private FileSystemClient client() {
        return requireNonNull(client, "The file system has not been initialized");
    }

    /** Gives the client's refusals the classes that Hadoop has for them. */
    private <T> T call(Call<T> call) throws IOException {
        try {
            return call.on(client());
        } catch (NoSuchFileException e) {
            throw new FileNotFoundException(root + e.getMessage());
        } catch (java.nio.file.FileAlreadyExistsException e) {
            throw new FileAlreadyExistsException(root + e.getMessage());
        } catch (NotDirectoryException e) {
            throw new ParentNotDirectoryException(root + e.getMessage() + ": a file is in the way");
        } catch (java.nio.file.DirectoryNotEmptyException e) {
            throw new PathIsNotEmptyDirectoryException(root + e.getMessage());
        }
    }

    /** There are no owners or permissions: whoever has the credentials may do all, and is shown as the owner. */
    private FileStatus statusOf(Path path, FileInfo info) {
        FsPermission permission = new FsPermission((short) (info.folder() ? 0700 : 0600));
        return new FileStatus(
                info.length(),
                info.folder(),
                info.replicas(),
                info.folder() ? 0 : getDefaultBlockSize(),
                info.modified().toEpochMilli(),
                0,
                permission,
                user,
                user,
                path);
    }

    private static BlockLocation locationOf(ChunkInfo chunk) {
        List<NodeRef> nodes = chunk.holders();
        return new BlockLocation(
                nodes.stream().map(node -> node.address().toString()).toArray(String[]::new),
                nodes.stream().map(node -> node.address().host()).toArray(String[]::new),
                nodes.stream()
                        .map(node -> "/" + node.rack() + "/" + node.address())
                        .toArray(String[]::new),
                chunk.offset(),
                chunk.length());
    }
}
