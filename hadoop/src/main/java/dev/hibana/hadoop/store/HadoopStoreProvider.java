package dev.hibana.hadoop.store;

import dev.hibana.engine.io.FileStore;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Found by the engine the first time that a job names a URI. */
public final class HadoopStoreProvider implements FileStore.Provider {
    @Override
    public @Nullable FileStore open(String scheme, String authority) throws IOException {
        // Hadoop knows this scheme too, but the engine has a direct way to it.
        return scheme.equals("hibana") ? null : FileSystems.storeFor(scheme, authority);
    }
}
