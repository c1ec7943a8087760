package dev.hibana.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked read-only under an awkward name and started through a link. */
class ArchiveTest {
    private static final String NAME = "hibana-" + System.getProperty("hibana.version");

    @TempDir
    static Path folder;

    private static Path home;

    @BeforeAll
    static void unpack() throws Exception {
        Path parent = Files.createDirectory(folder.resolve("my [own] tools"));
        home = parent.resolve(NAME);
        Path archive = Path.of("target", NAME + ".tar.gz").toAbsolutePath();
        Commands.run(parent, "tar", "-xzf", archive.toString());
        Commands.run(folder, "chmod", "-R", "a-w", home.toString());
        Files.createSymbolicLink(folder.resolve("hibana"), folder.relativize(home.resolve("bin/hibana")));
        Files.writeString(folder.resolve("words"), "to be or not to be, to\n");
    }

    @AfterAll
    static void allowDeletion() throws Exception {
        Commands.run(folder, "chmod", "-R", "u+w", home.toString());
    }

    @Test
    void anExampleRunsFromItsSourceOnExecutorProcesses() throws Exception {
        String source = home.resolve("examples/src/main/java/dev/hibana/examples/WordCount.java")
                .toString();

        assertThat(Commands.run(folder, "./hibana", "run", "--cluster", "processes://1", source, "--all", "words"))
                .isEqualTo("to\t3\nbe\t2\nnot\t1\nor\t1\n");
    }

    @Test
    void theLibraryIsTheJarsInLibAndNoOthers() throws Exception {
        String classPath = Commands.run(folder, "./hibana", "classpath").strip();

        assertThat(classPath.split(":", -1))
                .containsExactlyInAnyOrderElementsOf(filesIn(home.toRealPath().resolve("lib"), ".jar").stream()
                        .map(Path::toString)
                        .toList())
                .noneMatch(jar -> jar.matches(".*/[^/]*(hadoop|kubernetes|ratis|picocli)[^/]*"));
    }

    @Test
    void everyModuleHasAllOfItsJars() throws Exception {
        List<String> library = filesIn(home.resolve("lib"), ".jar").stream()
                .map(jar -> artifactOf(jar.getFileName().toString()))
                .toList();
        List<Path> lists = filesIn(home.resolve("lib/modules"), ".jars");

        assertThat(lists).isNotEmpty();
        for (Path list : lists) {
            String own = list.getFileName().toString().replace(".jars", NAME.substring("hibana".length()) + ".jar");
            assertThat(Stream.concat(Stream.of(own), jarsIn(list).stream()))
                    .as(own)
                    .allMatch(jar -> library.contains(artifactOf(jar)) || Files.exists(list.resolveSibling(jar)));
        }
    }

    @Test
    void coreWithItsDependenciesIsUnder15Megabytes() throws Exception {
        long bytes = Files.size(home.resolve("lib/" + NAME.replace("hibana", "hibana-core") + ".jar"));
        for (String jar : jarsIn(Path.of("../core/target/hibana-core.jars"))) {
            bytes += Files.size(home.resolve("lib").resolve(jar));
        }

        assertThat(bytes).isLessThan(15_000_000);
    }

    private static String artifactOf(String jar) {
        return jar.replaceFirst("-\\d+\\..*", "");
    }

    private static List<String> jarsIn(Path list) throws IOException {
        return Arrays.asList(Files.readString(list).strip().replace("./", "").split(":", -1));
    }

    private static List<Path> filesIn(Path parent, String extension) throws IOException {
        try (Stream<Path> files = Files.list(parent)) {
            return files.filter(file -> file.toString().endsWith(extension)).toList();
        }
    }
}
