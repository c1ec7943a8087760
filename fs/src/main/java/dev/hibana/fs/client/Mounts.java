package dev.hibana.fs.client;

import dev.hibana.fs.protocol.Origin;
import dev.hibana.net.Address;
import dev.hibana.net.Credentials;
import dev.hibana.net.Network;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The clients that a whole process shares, one for each file system. They last as long as it does. */
public final class Mounts {
    /** The system properties by which a node tells its executors where they are. */
    public static final String NODE_PROPERTY = "hibana.node";

    public static final String RACK_PROPERTY = "hibana.rack";

    private record Key(String authority, Network network) {}

    private static final Map<Path, Network> NETWORKS = new HashMap<>();
    private static final Map<Key, Mount> MOUNTS = new HashMap<>();
    private static @Nullable Network given;

    private Mounts() {}

    /** Has clients use this network by default. An executor gets its credentials from its node, not from a folder. */
    public static synchronized void useByDefault(Network network) {
        given = network;
    }

    /** Returns the client for a file system, with the default credentials if their folder is null. */
    public static synchronized FileSystemClient shared(String authority, @Nullable Path credentialsFolder)
            throws IOException {
        List<Address> masters = FsUrl.masters(authority);
        // Its driver has been there first.
        boolean inExecutor = given != null;
        return MOUNTS.computeIfAbsent(
                        new Key(authority, networkFor(credentialsFolder)),
                        key -> new Mount(key.network(), masters, origin(), inExecutor))
                .client();
    }

    public static Origin origin() {
        return new Origin(System.getProperty(NODE_PROPERTY, ""), System.getProperty(RACK_PROPERTY, ""));
    }

    private static Network networkFor(@Nullable Path credentialsFolder) throws IOException {
        if (credentialsFolder == null && given != null) {
            return given;
        }
        Path folder = (credentialsFolder == null ? Credentials.defaultFolder() : credentialsFolder).toAbsolutePath();
        Network network = NETWORKS.get(folder);
        if (network == null) {
            network = new Network(Credentials.load(folder));
            NETWORKS.put(folder, network);
        }
        return network;
    }
}
