package dev.hibana.benchmarks.yardstick;

import dev.hibana.benchmarks.Jvm;
import dev.hibana.benchmarks.Workshop;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs the workloads on Spark, by hand and on Hibana, each in a JVM of its own, and fails if any answer differs. */
public final class Yardstick {
    public static final List<String> THROUGHPUT =
            List.of("grep", "wordcount", "aggregate", "group", "join", "sort", "pagerank", "logistic", "kmeans");

    private static final List<String> LATENCY = List.of("jobs", "start");
    private static final String PACKAGE = Yardstick.class.getPackageName() + ".";
    private static final Jvm JVM = Jvm.withHeap("4g");
    private static final int ROUNDS = 4;
    private static final int EXECUTORS = 2;

    private Yardstick() {}

    public static void onThreads(String[] workloads) throws Exception {
        compare(workloads, spark(), JVM.withVariable("HIBANA_CLUSTER", "local"));
    }

    public static void onProcesses(String[] workloads) throws Exception {
        Jvm spark = spark();
        Path home = Workshop.emptyFolder("spark-home");
        Files.createFile(home.resolve("RELEASE"));
        Path jars = Files.createDirectory(home.resolve("jars"));
        for (String jar : spark.classPath().split(File.pathSeparator, -1)) {
            Files.createSymbolicLink(jars.resolve(Path.of(jar).getFileName()), Path.of(jar));
        }
        int cores = Math.max(1, Runtime.getRuntime().availableProcessors() / EXECUTORS);
        compare(
                workloads,
                spark.withVariable("SPARK_HOME", home.toString())
                        .withVariable("SPARK_SCALA_VERSION", "2.13")
                        .withFlags(List.of(
                                "-Dspark.master=local-cluster[" + EXECUTORS + "," + cores + ",4096]",
                                "-Dspark.executor.memory=4g",
                                "-Dspark.executor.extraJavaOptions=-XX:+UseParallelGC")),
                JVM.withVariable("HIBANA_CLUSTER", "processes://" + EXECUTORS));
    }

    /** A JVM with Spark on its class path, and the flags that Spark needs. */
    public static Jvm spark() throws IOException {
        List<String> opened = Stream.of(
                        "java.lang",
                        "java.lang.invoke",
                        "java.lang.reflect",
                        "java.io",
                        "java.net",
                        "java.nio",
                        "java.util",
                        "java.util.concurrent",
                        "java.util.concurrent.atomic",
                        "sun.nio.ch")
                .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
                .toList();
        return JVM.inModule("hibana-benchmarks-spark").withFlags(opened).withVariable("SPARK_LOCAL_IP", "127.0.0.1");
    }

    private static void compare(String[] chosen, Jvm spark, Jvm hibana) throws Exception {
        Path data = Workshop.yardstickData(1);
        List<String> workloads = chosen.length > 0
                ? List.of(chosen)
                : Stream.concat(THROUGHPUT.stream(), LATENCY.stream()).toList();
        List<Double> logRatios = new ArrayList<>();
        System.out.printf(
                "%-22s%16s%16s%16s   Spark / Hibana%n", "seconds: warm (first)", "Spark", "by hand", "Hibana");
        for (String workload : workloads) {
            Rounds onSpark = Rounds.measure(spark, PACKAGE + "OnSpark", workload, data, ROUNDS);
            Rounds byHand = Rounds.measure(JVM, PACKAGE + "ByHand", workload, data, ROUNDS);
            Rounds onHibana = Rounds.measure(hibana, PACKAGE + "OnHibana", workload, data, ROUNDS);
            Rounds.requireOneAnswer(workload, onSpark, byHand, onHibana);
            double ratio = onSpark.warm() / onHibana.warm();
            System.out.printf("%-22s%16s%16s%16s   %.2fx%n", workload, onSpark, byHand, onHibana, ratio);
            if (THROUGHPUT.contains(workload)) {
                logRatios.add(Math.log(ratio));
            }
        }
        logRatios.stream()
                .mapToDouble(Double::doubleValue)
                .average()
                .ifPresent(mean -> System.out.printf("geometric mean, throughput workloads: %.2fx%n", Math.exp(mean)));
    }
}
