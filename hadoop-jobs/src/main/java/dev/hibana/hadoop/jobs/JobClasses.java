package dev.hibana.hadoop.jobs;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The program's classes, and those of the jars that its jobs bring. Executors get theirs from here too. */
final class JobClasses extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    private final Path folder;
    private final List<Path> known = new ArrayList<>();

    /** @param folder where to keep the jars, as each job's own files go when it ends */
    JobClasses(Path folder) {
        super(new URL[0], Thread.currentThread().getContextClassLoader());
        this.folder = folder;
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            known.add(Path.of(entry));
        }
    }

    /** Takes a folder of classes, or a copy of a jar that it has not seen. */
    synchronized void add(Path entry) throws IOException {
        if (Files.isDirectory(entry)) {
            addURL(entry.toUri().toURL());
            return;
        }
        long size = Files.size(entry);
        for (Path jar : known) {
            if (Files.isRegularFile(jar) && Files.size(jar) == size && Files.mismatch(jar, entry) < 0) {
                return;
            }
        }
        Path copy = Files.copy(entry, Files.createDirectories(folder).resolve(known.size() + ".jar"));
        known.add(copy);
        addURL(copy.toUri().toURL());
    }
}
