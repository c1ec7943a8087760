package dev.hibana.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;

/** A program as {@code hadoop jar} reads it: the jar may hold a folder {@code classes}, and more jars in {@code lib}. */
record HadoopJar(List<Path> classPath, String mainClass, List<String> arguments) {
    private static final Pattern LIBRARY = Pattern.compile("lib/[^/]+\\.jar");

    /** @param folder where to unpack what is nested; it is made only if there is some */
    static HadoopJar open(String name, List<String> words, Path folder) throws IOException {
        Path file = Program.existing(name).toAbsolutePath();
        String mainClass = Program.mainClassOf(file);
        if (mainClass == null && words.isEmpty()) {
            throw new IllegalArgumentException(name + " has no Main-Class in its manifest, so name the class after it");
        }
        Set<Path> classPath = new LinkedHashSet<>(List.of(file));
        try (JarFile jar = new JarFile(file.toFile())) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                boolean isLibrary = LIBRARY.matcher(entry.getName()).matches();
                if (isLibrary || (entry.getName().startsWith("classes/") && !entry.isDirectory())) {
                    Path copy = unpack(jar, entry, folder);
                    classPath.add(isLibrary ? copy : folder.resolve("classes"));
                }
            }
        }
        return mainClass != null
                ? new HadoopJar(List.copyOf(classPath), mainClass, words)
                : new HadoopJar(List.copyOf(classPath), words.get(0).replace('/', '.'), words.subList(1, words.size()));
    }

    private static Path unpack(JarFile jar, JarEntry entry, Path folder) throws IOException {
        Path copy = folder.resolve(entry.getName()).normalize();
        if (!copy.startsWith(folder.normalize())) {
            throw new IllegalArgumentException(
                    jar.getName() + " has an entry that leads out of it: " + entry.getName());
        }
        Files.createDirectories(copy.getParent());
        try (InputStream in = jar.getInputStream(entry)) {
            Files.copy(in, copy);
        }
        return copy;
    }
}
