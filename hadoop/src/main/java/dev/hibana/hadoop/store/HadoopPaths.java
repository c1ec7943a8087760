package dev.hibana.hadoop.store;

import java.net.URI;
import java.util.Objects;
import org.apache.hadoop.fs.Path;

/** Converts between Hadoop's paths and the engine's, which are taken literally. */
public final class HadoopPaths {
    private HadoopPaths() {}

    /** Takes a path that starts with {@code scheme://authority}. */
    public static Path toHadoop(String path) {
        int authority = path.indexOf("://") + 3;
        int slash = path.indexOf('/', authority);
        int end = slash < 0 ? path.length() : slash;
        return new Path(
                path.substring(0, authority - 3),
                end == authority ? null : path.substring(authority, end),
                slash < 0 ? "/" : path.substring(slash));
    }

    /** Takes a qualified path. */
    public static String fromHadoop(Path path) {
        return under(path.toUri(), path);
    }

    static String under(URI root, Path path) {
        return root.getScheme() + "://" + Objects.requireNonNullElse(root.getAuthority(), "")
                + path.toUri().getPath();
    }
}
