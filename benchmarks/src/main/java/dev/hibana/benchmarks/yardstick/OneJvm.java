package dev.hibana.benchmarks.yardstick;

import dev.hibana.Hibana;
import dev.hibana.benchmarks.Jvm;
import dev.hibana.benchmarks.Workshop;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Runs all the workloads in turn in one JVM, where the engine's shared code has seen every one of them. */
public final class OneJvm {
    private static final int PASSES = 4;

    private OneJvm() {}

    public static void run(String[] unused) throws Exception {
        List<String> workloads = Yardstick.THROUGHPUT;
        Path out = Workshop.emptyFolder("scratch").resolve("out");
        List<String> lines = Jvm.withHeap("4g").run(OneJvm.class.getName(), Workshop.yardstickData(1), out);
        System.out.println("seconds: later passes (first)");
        for (int i = 0; i < workloads.size(); i++) {
            Rounds rounds = Rounds.parse(IntStream.iterate(i, line -> line + workloads.size())
                    .limit(PASSES)
                    .mapToObj(lines::get)
                    .toList());
            Rounds.requireOneAnswer(workloads.get(i), rounds);
            System.out.printf("%-12s%16s%n", workloads.get(i), rounds);
        }
    }

    /** Takes the input and an output folder. */
    public static void main(String[] arguments) throws Exception {
        try (Hibana hibana = Hibana.local()) {
            for (int pass = 0; pass < PASSES; pass++) {
                for (String workload : Yardstick.THROUGHPUT) {
                    OnHibana.time(hibana, workload, arguments[0], arguments[1], "1");
                }
            }
        }
    }
}
