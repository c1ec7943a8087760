package dev.hibana.hadoop.store;

import dev.hibana.engine.io.FileStore;
import dev.hibana.hadoop.HadoopSettings;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * The connections that a process shares, which last as long as it does. They are not those of Hadoop's own cache, which a
 * program may close, and which would keep using settings that have since been changed.
 */
final class FileSystems {
    private record Key(URI root, HadoopSettings settings, UserGroupInformation user) {}

    private static final Map<Key, FileStore> STORES = new HashMap<>();

    private FileSystems() {}

    /** Returns null if Hadoop has no file system for the scheme. */
    static synchronized @Nullable FileStore storeFor(String scheme, String authority) throws IOException {
        Key key = new Key(
                new Path(scheme, authority.isEmpty() ? null : authority, "/").toUri(),
                HadoopSettings.current(),
                UserGroupInformation.getCurrentUser());
        FileStore known = STORES.get(key);
        if (known != null) {
            return known;
        }
        Configuration configuration = key.settings().toConfiguration();
        configuration.setBoolean("fs.automatic.close", false); // Saves clean up while the JVM stops.
        try {
            FileSystem files = FileSystem.newInstance(key.root(), configuration);
            boolean uploads = !HadoopStore.isHdfs(files)
                    && files.hasPathCapability(new Path(key.root()), CommonPathCapabilities.FS_MULTIPART_UPLOADER);
            FileStore store = uploads ? new ObjectStore(files) : new HadoopStore(files);
            STORES.put(key, store);
            return store;
        } catch (UnsupportedFileSystemException e) {
            return null;
        } catch (IOException | RuntimeException | NoClassDefFoundError e) {
            throw Advice.on(e, key.root());
        }
    }
}
