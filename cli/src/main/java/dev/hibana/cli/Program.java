package dev.hibana.cli;

import dev.hibana.examples.Example;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Something to run: a jar or folder of classes, and the class in it that has the main method. */
record Program(Path classes, String mainClass) {
    /** Finds an example, opens a jar or compiles a source file. */
    static Program named(String job, String library) throws IOException {
        if (job.endsWith(".java")) {
            return SourceFile.compile(existing(job), library, Launcher.classFolder());
        }
        if (job.endsWith(".jar")) {
            return inJar(existing(job));
        }
        for (Example example : Example.values()) {
            if (example.command().equals(job)) {
                return new Program(locationOf(Example.class), example.program().getName());
            }
        }
        throw new IllegalArgumentException("'" + job + "' is not a .java file, a .jar or an example. The examples are "
                + Arrays.stream(Example.values()).map(Example::command).collect(Collectors.joining(", ")) + ".");
    }

    static Path locationOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    static Path existing(String name) {
        Path file = Path.of(name);
        if (!Files.isRegularFile(file)) {
            throw new IllegalArgumentException("There is no file " + name);
        }
        return file;
    }

    private static Program inJar(Path file) throws IOException {
        String mainClass = mainClassOf(file);
        if (mainClass == null) {
            throw new IllegalArgumentException(file + " has no Main-Class in its manifest. To add one: "
                    + "jar --update --file JAR --main-class CLASS");
        }
        return new Program(file.toAbsolutePath(), mainClass);
    }

    /** What a jar's manifest names, if anything. Refuses a jar that Java could not load. */
    static @Nullable String mainClassOf(Path file) throws IOException {
        if (file.toAbsolutePath().toString().contains(File.pathSeparator)) {
            throw new IllegalArgumentException("Java cannot load classes from " + file.toAbsolutePath()
                    + ", because of the '" + File.pathSeparator + "' in that path. Move or rename it.");
        }
        try (JarFile jar = new JarFile(file.toFile())) {
            Manifest manifest = jar.getManifest();
            String mainClass =
                    manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
            return mainClass == null ? null : mainClass.strip();
        } catch (ZipException damaged) {
            throw new IllegalArgumentException(file + " is not a jar, or is damaged: " + damaged.getMessage(), damaged);
        }
    }
}
