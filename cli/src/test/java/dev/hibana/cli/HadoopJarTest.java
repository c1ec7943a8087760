package dev.hibana.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HadoopJarTest {
    @TempDir
    Path folder;

    @Test
    void takesTheMainClassFromTheManifestOrElseTheFirstWord() throws IOException {
        Path unpacked = folder.resolve("unpacked");
        HadoopJar named = HadoopJar.open(jar("a.Main"), List.of("in", "out"), unpacked);
        HadoopJar unnamed = HadoopJar.open(jar(null), List.of("b/Main", "in"), unpacked);

        assertThat(named).isEqualTo(new HadoopJar(List.of(folder.resolve("job.jar")), "a.Main", List.of("in", "out")));
        assertThat(unnamed).isEqualTo(new HadoopJar(named.classPath(), "b.Main", List.of("in")));
        assertThat(unpacked).doesNotExist();
        assertThatThrownBy(() -> HadoopJar.open(jar(null), List.of(), unpacked)).hasMessageContaining("name the class");
    }

    @Test
    void putsNestedJarsAndClassesOnTheClassPath() throws IOException {
        Path unpacked = folder.resolve("unpacked");
        String jar = jar("a.Main", "lib/one.jar", "lib/notes.txt", "classes/a/B.class", "classes/a/C.class");

        assertThat(HadoopJar.open(jar, List.of(), unpacked).classPath())
                .containsExactly(Path.of(jar), unpacked.resolve("lib/one.jar"), unpacked.resolve("classes"));
        assertThat(unpacked.resolve("classes/a/C.class")).exists();
    }

    @Test
    void refusesAnEntryThatLeadsOut() throws IOException {
        String jar = jar("a.Main", "classes/../../outside");

        assertThatThrownBy(() -> HadoopJar.open(jar, List.of(), folder.resolve("unpacked")))
                .hasMessageContaining("leads out");
        assertThat(folder.resolve("outside")).doesNotExist();
    }

    private String jar(String mainClass, String... entries) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        if (mainClass != null) {
            manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, mainClass);
        }
        Path file = folder.resolve("job.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(file), manifest)) {
            for (String entry : entries) {
                out.putNextEntry(new JarEntry(entry));
            }
        }
        return file.toString();
    }
}
