package dev.hibana.benchmarks.durability;

import dev.hibana.benchmarks.Jvm;
import dev.hibana.benchmarks.Timing;
import dev.hibana.benchmarks.Workshop;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs {@link Ranking}, and kills a node of its cluster or its driver. */
public final class Failures {
    /** Runs on a cluster differ by about as much as checkpoints cost. */
    private static final int RUNS = 7;

    private Failures() {}

    public static void ofANode(String[] chosen) throws Exception {
        Map<String, List<Ranking.Report>> reports = new LinkedHashMap<>();
        for (int run = 0; run < RUNS; run++) {
            for (String mode : chosen.length > 0 ? List.of(chosen) : List.of("lineage", "automatic")) {
                ThreeNodes.with(cluster -> {
                    Ranking.Report report = Ranking.run(
                            cluster.driver(), cluster.folder(), mode.equals("automatic"), Ranking.Trouble.NODE_DIES);
                    print(mode, report, "");
                    reports.computeIfAbsent(mode, unused -> new ArrayList<>()).add(report);
                });
            }
        }
        int trouble = Ranking.TROUBLE_AFTER;
        reports.forEach((mode, runs) -> System.out.printf(
                "%-10s medians: %s before the kill, %s to recover, %s for the rest%n",
                mode,
                secondsOf(runs, 0, trouble),
                secondsOf(runs, trouble, trouble + 1),
                secondsOf(runs, trouble + 1, Ranking.ITERATIONS)));
    }

    private static String secondsOf(List<Ranking.Report> runs, int from, int to) {
        return Timing.medianAndRange(
                runs.stream().map(run -> run.secondsOf(from, to)).toList());
    }

    public static void ofTheDriver(String[] chosen) throws Exception {
        Ranking.links();
        for (String mode : chosen.length > 0 ? List.of(chosen) : List.of("whole", "resumed")) {
            Path folder = Workshop.emptyFolder("resumable");
            Jvm driver = Jvm.withHeap("2g")
                    .withVariable("HIBANA_CLUSTER", "local")
                    .withVariable("HIBANA_CHECKPOINTS", folder.toString())
                    .withVariable("HIBANA_RESUME", "ranking");
            if (mode.equals("resumed")) {
                Ranking.run(driver, folder, true, Ranking.Trouble.DRIVER_DIES);
            }
            long began = System.nanoTime();
            Ranking.Report report = Ranking.run(driver, folder, true, Ranking.Trouble.NONE);
            print(mode, report, String.format("%.2f s in all; ", (System.nanoTime() - began) / 1e9));
            Workshop.delete(folder);
        }
    }

    private static void print(String mode, Ranking.Report report, String total) {
        int trouble = Ranking.TROUBLE_AFTER;
        System.out.printf(
                "%-10s %s%.2f s for the first %d iterations, %.2f s for the next, %.2f s for the rest;"
                        + " %d checkpoints, answer %s%n",
                mode,
                total,
                report.secondsOf(0, trouble),
                trouble,
                report.secondsOf(trouble, trouble + 1),
                report.secondsOf(trouble + 1, Ranking.ITERATIONS),
                report.checkpoints(),
                report.answer());
    }
}
