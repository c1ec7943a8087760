package dev.hibana.hadoop.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** The two things that can run a job here. */
enum Runner {
    LOCAL,
    HIBANA;

    /** Hadoop's defaults, with this runner, and its scratch files in a folder. */
    JobConf configuration(Path folder) {
        HadoopLogs.quieten();
        JobConf configuration = new JobConf();
        settings(folder).forEach(configuration::set);
        return configuration;
    }

    /** Runs a main class in a JVM of its own, whose working directory is the folder; returns what it printed. */
    String command(Path folder, Map<String, String> environment, List<String> program, String... arguments)
            throws Exception {
        List<String> words = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path")));
        if (this == HIBANA) {
            words.add(JarMain.class.getName());
        }
        words.addAll(program);
        if (this == LOCAL) {
            settings(folder).forEach((name, value) -> words.add("-D" + name + "=" + value));
        }
        words.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(words).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(process.waitFor()).as(said).isZero();
            return said;
        } finally {
            process.destroyForcibly();
        }
    }

    /** Every file of an output folder by name, checksum files too, with a character for each byte. */
    static Map<String, String> filesOf(Path folder) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.skip(1).toList()) {
                files.put(
                        folder.relativize(file).toString(),
                        Files.isDirectory(file) ? "a folder" : Files.readString(file, StandardCharsets.ISO_8859_1));
            }
        }
        return files;
    }

    static org.apache.hadoop.fs.Path path(Path path) {
        return new org.apache.hadoop.fs.Path(path.toUri());
    }

    private Map<String, String> settings(Path folder) {
        return Map.of(
                MRConfig.FRAMEWORK_NAME,
                name().toLowerCase(Locale.ROOT),
                Job.COMPLETION_POLL_INTERVAL_KEY,
                "20",
                Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY,
                "20",
                MRJobConfig.IO_SORT_MB,
                "4",
                "hadoop.tmp.dir",
                folder.resolve("scratch").toString(),
                "mapreduce.jobtracker.staging.root.dir",
                folder.resolve("staging").toString());
    }
}
