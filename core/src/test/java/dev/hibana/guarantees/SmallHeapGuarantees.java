package dev.hibana.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** S1, S4 and S5 in real JVMs with 256 MB of heap. */
public abstract class SmallHeapGuarantees extends Suite {
    private Process start(String collector, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+Use" + collector,
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeapProgram.class.getName(),
                cluster(),
                folder.resolve("scratch").toString()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
    }

    private void assertWorks(String collector, long bytes, long valuesOfOneKey) throws Exception {
        Process program = start(collector, Long.toString(bytes), Long.toString(valuesOfOneKey));
        try {
            int status = program.waitFor();

            assertThat(Files.readAllLines(folder.resolve("output")))
                    .containsExactly(
                            "sort",
                            "reduce",
                            "distinct",
                            "join",
                            "cache",
                            "cache",
                            "group",
                            "expand",
                            "hot join",
                            "large sort",
                            "large reduce",
                            "large cache",
                            "refused",
                            "goes on");
            assertThat(status).isZero();
        } finally {
            program.destroyForcibly();
        }
    }

    @Test
    @Timeout(300)
    void s1MoreThanTheHeapIsHandledAndS4CollectingItIsRefused() throws Exception {
        assertWorks("G1GC", 270_000_000, 10_000_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"G1GC", "ParallelGC"})
    @Tag("long")
    @Timeout(1800)
    void s1TwoGigabytesAndThirtyMillionValuesOfOneKey(String collector) throws Exception {
        assertWorks(collector, 2_000_000_000, 30_000_000);
    }

    @Test
    void s5ACrashLeavesNoScratchFile() throws Exception {
        Process program = start("SerialGC", "hold");
        try {
            Eventually.holds(
                    "the program has spilled",
                    () -> folder.resolve("output").toFile().length() > 0);
            assertThat(folder.resolve("scratch")).exists();
        } finally {
            program.destroyForcibly().waitFor();
        }

        assertThat(folder.resolve("output")).content().startsWith("holding");
        try (Stream<Path> left = Files.walk(folder.resolve("scratch"))) {
            assertThat(left.filter(file -> file.toString().endsWith(".spill"))).isEmpty();
        }
    }
}
