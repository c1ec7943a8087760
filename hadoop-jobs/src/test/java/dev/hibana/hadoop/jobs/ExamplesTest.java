package dev.hibana.hadoop.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.examples.ExampleDriver;
import org.apache.hadoop.examples.Grep;
import org.apache.hadoop.examples.terasort.TeraGen;
import org.apache.hadoop.examples.terasort.TeraSort;
import org.apache.hadoop.examples.terasort.TeraValidate;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop's own examples must leave the same files on Hibana as on Hadoop's local runner. */
@Timeout(240)
class ExamplesTest {
    private static final String REDUCERS = "-Dmapreduce.job.reduces=3";
    private static final String SMALL_SPLITS = "-Dmapreduce.input.fileinputformat.split.maxsize=1000000";

    @TempDir
    Path folder;

    @Test
    void wordcount() throws Exception {
        writeText();
        for (Runner runner : Runner.values()) {
            String said = runner.command(folder, Map.of(), example("wordcount"), REDUCERS, "in", runner.name());
            assertThat(said).contains("Map input records=6000").contains("Map output records=48000");
        }
        assertSameFiles("");
    }

    @Test
    void secondarysort() throws Exception {
        Random random = new Random(2);
        Files.write(
                folder.resolve("in"),
                Stream.generate(() -> (random.nextInt(200) - 100) + " " + random.nextInt())
                        .limit(5000)
                        .toList());
        for (Runner runner : Runner.values()) {
            runner.command(folder, Map.of(), example("secondarysort"), REDUCERS, "in", runner.name());
        }
        assertSameFiles("");
    }

    /** Two jobs in a row. Hadoop leaves lines of equal count in no particular order, so each word has its own. */
    @Test
    void grep() throws Exception {
        Files.write(
                folder.resolve("in"),
                IntStream.range(1, 60)
                        .mapToObj(i -> ("word" + i + " other ").repeat(i))
                        .toList());
        for (Runner runner : Runner.values()) {
            run(runner, ReflectionUtils.newInstance(Grep.class, null), at("in"), at(runner.name()), "word\\d+");
        }
        assertSameFiles("");
        assertThat(folder.resolve("HIBANA/part-r-00000")).content().startsWith("59\tword59\n58\tword58\n");
    }

    @Test
    void teragenTerasortAndTeravalidate() throws Exception {
        for (Runner runner : Runner.values()) {
            // The local runner allows teragen only one map task.
            run(runner, new TeraGen(), "-Dmapreduce.job.maps=1", "30000", at(runner + "-rows"));
            run(runner, new TeraSort(), REDUCERS, SMALL_SPLITS, at(runner + "-rows"), at(runner + "-sorted"));
            run(runner, new TeraValidate(), at(runner + "-sorted"), at(runner + "-report"));
        }
        assertSameFiles("-rows");
        assertSameFiles("-sorted");
        assertSameFiles("-report");
        assertThat(folder.resolve("HIBANA-report/part-r-00000")).content().matches("checksum\t\\w+\n");

        Runner.HIBANA.command(
                folder,
                Map.of("HIBANA_CLUSTER", "processes://2"),
                example("terasort"),
                REDUCERS,
                SMALL_SPLITS,
                "LOCAL-rows",
                "remote");
        assertThat(Runner.filesOf(folder.resolve("remote"))).isEqualTo(Runner.filesOf(folder.resolve("LOCAL-sorted")));
        assertThat(Files.isSymbolicLink(folder.resolve("_partition.lst"))).isFalse();
    }

    private static List<String> example(String name) {
        return List.of(ExampleDriver.class.getName(), name);
    }

    private void run(Runner runner, Tool tool, String... arguments) throws Exception {
        assertThat(ToolRunner.run(runner.configuration(folder), tool, arguments))
                .isZero();
    }

    private String at(String name) {
        return folder.resolve(name).toString();
    }

    private void assertSameFiles(String suffix) throws IOException {
        assertThat(Runner.filesOf(folder.resolve("HIBANA" + suffix)))
                .containsKey("_SUCCESS")
                .isEqualTo(Runner.filesOf(folder.resolve("LOCAL" + suffix)));
    }

    private void writeText() throws IOException {
        Random random = new Random(1);
        List<String> stems = List.of("", "a", "é", "日本語", "https://example.org/a/long/shared/start/", "x".repeat(300));
        Supplier<String> word = () -> stems.get(random.nextInt(stems.size())) + random.nextInt(1 + random.nextInt(999));
        for (int file = 0; file < 3; file++) {
            Files.write(
                    Files.createDirectories(folder.resolve("in")).resolve(file + ".txt"),
                    Stream.generate(() -> Stream.generate(word).limit(8).collect(Collectors.joining(" ")))
                            .limit(2000)
                            .toList());
        }
    }
}
