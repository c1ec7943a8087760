package dev.hibana.cluster.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.hibana.HibanaException;
import dev.hibana.fs.client.Mounts;
import dev.hibana.net.Network;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Picks Hibana's modules and their libraries out of everything that this JVM can load. */
public final class OwnClassPath {
    private static final String MANIFEST = "META-INF/MANIFEST.MF";
    private static final Pattern VERSION = Pattern.compile("-\\d[^/]*(?=\\.jar$)");

    /** Netty 4.1's name for netty-codec-base. */
    private static final String OLDER_NETTY_CODEC = "netty-codec.jar";

    private OwnClassPath() {}

    static String including(String mainClass) {
        return entries(List.of(mainClass)).stream().map(Path::toString).collect(joining(File.pathSeparator));
    }

    /** The jars and folders of an executor, and those of any of these classes that are there. */
    public static Set<Path> entries(List<String> otherClasses) {
        ClassLoader loader = requireNonNull(OwnClassPath.class.getClassLoader());
        Set<Path> entries = new LinkedHashSet<>();
        List<String> classes = new ArrayList<>(List.of(
                HibanaException.class.getName(),
                Network.class.getName(),
                Mounts.class.getName(),
                OwnClassPath.class.getName()));
        classes.addAll(otherClasses);
        for (String name : classes) {
            String resource = name.replace('.', '/') + ".class";
            URL found = loader.getResource(resource);
            if (found != null) {
                entries.add(rootOf(found, resource));
            }
        }
        try (InputStream list = requireNonNull(OwnClassPath.class.getResourceAsStream("libraries.txt"))) {
            List<String> libraries = List.of(new String(list.readAllBytes(), UTF_8)
                    .strip()
                    .replace("./", "")
                    .split(","));
            // Asking the loader finds the jars however they were given: -cp, a manifest, or a build tool's own loader.
            for (URL manifest : Collections.list(loader.getResources(MANIFEST))) {
                String jar = manifest.toString().replace("!/" + MANIFEST, "");
                String name =
                        VERSION.matcher(jar.substring(jar.lastIndexOf('/') + 1)).replaceFirst("");
                if (libraries.contains(name) || name.equals(OLDER_NETTY_CODEC)) {
                    entries.add(rootOf(manifest, MANIFEST));
                }
            }
        } catch (IOException e) {
            throw new HibanaException("Cannot read Hibana's own jars: " + e, e);
        }
        return entries;
    }

    private static Path rootOf(URL url, String resource) {
        String text = url.toString();
        String root = text.substring(0, text.length() - resource.length()).replaceAll("^jar:|!/$", "");
        if (!root.startsWith("file:") || root.contains(".jar!/")) {
            throw new HibanaException("Executors cannot be started from " + root
                    + ": Hibana must be in plain jars or folders, not in a jar within a jar");
        }
        return Path.of(URI.create(root));
    }
}
