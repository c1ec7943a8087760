package dev.hibana.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Hadoop's own examples jar, as whole commands: under {@code hibana hadoop jar}, and on Hadoop's local runner. */
final class HadoopJobs {
    private static final String HEAP = "4g";
    private static final int ROUNDS = 2;
    private static final int TERASORT_ROWS = 10_000_000;
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private final String examples;
    private final Jvm localRunner;

    private HadoopJobs() throws IOException {
        String classPath = Files.readString(
                Path.of(System.getProperty("benchmarks.build"), "hibana-benchmarks-hadoop", "classpath"));
        examples = Arrays.stream(classPath.split(File.pathSeparator, -1))
                .filter(jar -> jar.contains("hadoop-mapreduce-examples"))
                .findFirst()
                .orElseThrow();
        localRunner = new Jvm(classPath, Jvm.withHeap(HEAP).flags(), Map.of());
    }

    static void run(String[] arguments) throws Exception {
        HadoopJobs jobs = new HadoopJobs();
        Path trial = Workshop.emptyFolder("hadoop-trial");
        // The first command builds what it needs, which must not be timed.
        jobs.onHibana(List.of("teragen", "10", trial.resolve("rows").toString()));
        Workshop.delete(trial);
        for (String name : arguments.length == 0 ? List.of("wordcount", "terasort") : List.of(arguments)) {
            jobs.compare(name, jobs.inputOf(name));
        }
    }

    private Path inputOf(String name) throws Exception {
        return switch (name) {
            case "wordcount" -> Workshop.yardstickData(1).resolve("text");
            case "terasort" ->
                Workshop.once(
                                "teragen-" + TERASORT_ROWS,
                                folder -> onHibana(List.of(
                                        "teragen",
                                        "" + TERASORT_ROWS,
                                        folder.resolve("rows").toString())))
                        .resolve("rows");
            default -> throw new IllegalArgumentException("The workloads are wordcount and terasort, not " + name);
        };
    }

    private void compare(String name, Path input) throws Exception {
        List<Double> theirs = new ArrayList<>();
        List<Double> ours = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            Path folder = Workshop.emptyFolder("hadoop-output");
            theirs.add(Timing.seconds(() -> onLocalRunner(command(name, input, folder, "hadoop"))));
            ours.add(Timing.seconds(() -> onHibana(command(name, input, folder, "hibana"))));
            for (int part = 0; part < CORES; part++) {
                String file = String.format("part-r-%05d", part);
                if (Files.mismatch(
                                folder.resolve("hadoop").resolve(file),
                                folder.resolve("hibana").resolve(file))
                        >= 0) {
                    throw new IllegalStateException("The two " + name + "s differ in " + file);
                }
            }
            Workshop.delete(folder);
        }
        System.out.printf(
                "%-10s local runner %s   Hibana %s   %.1fx%n",
                name, describe(theirs), describe(ours), Collections.min(theirs) / Collections.min(ours));
    }

    /** Both get the same words. The local runner would otherwise run one task at a time. */
    private static List<String> command(String name, Path input, Path folder, String output) {
        return List.of(
                name,
                "-Dmapreduce.job.reduces=" + CORES,
                "-Dmapreduce.local.map.tasks.maximum=" + CORES,
                "-Dmapreduce.local.reduce.tasks.maximum=" + CORES,
                // The local runner's reducers share one heap, and each would take 70% of it.
                "-Dmapreduce.reduce.shuffle.input.buffer.percent=" + 0.7 / CORES,
                "-Dmapreduce.client.progressmonitor.pollinterval=20",
                "-Dhadoop.tmp.dir=" + folder.resolve("scratch"),
                "-Dmapreduce.jobtracker.staging.root.dir=" + folder.resolve("staging"),
                input.toString(),
                folder.resolve(output).toString());
    }

    private void onLocalRunner(List<String> words) throws IOException, InterruptedException {
        localRunner.run("org.apache.hadoop.examples.ExampleDriver", words.toArray());
    }

    private void onHibana(List<String> words) throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of("./hibana", "hadoop", "jar", "--cluster", "local", "--memory", HEAP, examples));
        command.addAll(words);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(words.get(0) + " failed on Hibana:\n" + said);
        }
    }

    private static String describe(List<Double> seconds) {
        return String.format("%.1f s (%.1f)", Collections.min(seconds), Collections.max(seconds));
    }
}
