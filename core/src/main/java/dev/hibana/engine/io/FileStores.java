package dev.hibana.engine.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hibana.spi.Services;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Picks the store for a path by its URI scheme. */
public final class FileStores {
    private static final String SCHEME_END = "://";

    private final FileStore plain;
    private final @Nullable Path credentialsFolder;
    private final Map<String, FileStore> byRoot = new HashMap<>();

    private FileStores(FileStore plain, @Nullable Path credentialsFolder) {
        this.plain = plain;
        this.credentialsFolder = credentialsFolder;
    }

    /** Returns this machine's disk for plain paths, and whatever a {@link FileStore.Provider} offers for URIs. */
    public static FileStores standard() {
        return new FileStores(new LocalFileStore(), null);
    }

    /** Returns stores that send plain paths to the given one. */
    public FileStores withPlainPaths(FileStore store) {
        return new FileStores(store, credentialsFolder);
    }

    /** Returns stores that take a cluster's credentials from the given folder, or from the usual one if it is null. */
    public FileStores withCredentials(@Nullable Path folder) {
        return new FileStores(plain, folder);
    }

    /** Returns the store for paths that have no scheme. */
    public FileStore plain() {
        return plain;
    }

    /** Returns the store that keeps a path. */
    public FileStore of(String path) throws IOException {
        int schemeEnd = schemeEnd(path);
        if (schemeEnd < 0) {
            return plain;
        }
        int authorityStart = schemeEnd + SCHEME_END.length();
        int slash = path.indexOf('/', authorityStart);
        return provided(
                path.substring(0, schemeEnd).toLowerCase(Locale.ROOT),
                path.substring(authorityStart, slash < 0 ? path.length() : slash));
    }

    /** Returns the form of a user's path that means the same in every JVM. */
    public String absolute(String path) throws IOException {
        if (path.isEmpty()) {
            throw new InputException("The path is empty");
        }
        String named = path.regionMatches(true, 0, "file:/", 0, 6) ? fromFileUri(path) : path;
        return of(named).absolute(named);
    }

    private synchronized FileStore provided(String scheme, String authority) throws IOException {
        String root = scheme + SCHEME_END + authority;
        FileStore known = byRoot.get(root);
        if (known != null) {
            return known;
        }
        for (FileStore.Provider provider :
                Services.load(FileStore.Provider.class, Thread.currentThread().getContextClassLoader())) {
            FileStore store = credentialsFolder == null
                    ? provider.open(scheme, authority)
                    : provider.open(scheme, authority, credentialsFolder);
            if (store != null) {
                byRoot.put(root, store);
                return store;
            }
        }
        throw new InputException("Nothing on the class path handles " + scheme + ":// paths. "
                + (scheme.equals("hibana")
                        ? "Add the dependency dev.hibana:hibana-fs"
                        : "For hdfs:// and s3a://, add the dependency dev.hibana:hibana-hadoop, or give the hibana command"
                                + " --with hadoop. Any other Hadoop file system needs its own jar as well"));
    }

    private static int schemeEnd(String path) {
        int end = path.indexOf(SCHEME_END);
        return end > 1 && path.substring(0, end).matches("[a-zA-Z][a-zA-Z0-9+.-]+") ? end : -1;
    }

    /** {@link java.net.URI} would refuse the spaces and glob characters that people leave unescaped. */
    private static String fromFileUri(String uri) {
        String path = uri.replaceFirst("(?i)^file:(//(localhost)?(?=/))?", "");
        if (path.startsWith("//")) {
            throw new InputException(uri + " names a host. A file on this machine is file:///path");
        }
        return URLDecoder.decode(path.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
    }
}
