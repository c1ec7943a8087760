package dev.hibana.benchmarks.yardstick;

import dev.hibana.benchmarks.Jvm;
import dev.hibana.benchmarks.Workshop;
import java.nio.file.Path;

/** The yardstick's workloads on other kinds of key, beside Spark. */
public final class Shapes {
    private static final String PACKAGE = Shapes.class.getPackageName() + ".";
    private static final int ROUNDS = 4;

    private Shapes() {}

    public static void run(String[] unused) throws Exception {
        System.out.printf("%-26s%16s%16s   Spark / Hibana%n", "seconds: warm (first)", "Spark", "Hibana");
        compare("record keys", "aggregate", Workshop.yardstickData(1), "RecordKeysOnSpark", "RecordKeys");
        compare("long strings", ShapeData::longStrings, "wordcount", "sort");
        compare("non-ASCII", ShapeData::nonAscii, "wordcount", "sort");
        compare("skewed", ShapeData::skewed, "aggregate", "group", "join");
    }

    private static void compare(String shape, Workshop.Maker input, String... workloads) throws Exception {
        Path data = Workshop.once("shape-" + shape.replace(' ', '-'), input);
        for (String workload : workloads) {
            compare(shape, workload, data, "OnSpark", "OnHibana");
        }
    }

    private static void compare(String shape, String workload, Path data, String sparkMain, String hibanaMain)
            throws Exception {
        Jvm local = Jvm.withHeap("4g").withVariable("HIBANA_CLUSTER", "local");
        Rounds spark = Rounds.measure(Yardstick.spark(), PACKAGE + sparkMain, workload, data, ROUNDS);
        Rounds hibana = Rounds.measure(local, PACKAGE + hibanaMain, workload, data, ROUNDS);
        Rounds.requireOneAnswer(workload, spark, hibana);
        System.out.printf(
                "%-26s%16s%16s   %.2fx%n", shape + ": " + workload, spark, hibana, spark.warm() / hibana.warm());
    }
}
