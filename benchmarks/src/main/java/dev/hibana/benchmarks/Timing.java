package dev.hibana.benchmarks;

import java.util.Collections;
import java.util.List;

/** Seconds, and what to make of several. */
public final class Timing {
    /** Something to time. */
    public interface Work {
        void run() throws Exception;
    }

    private Timing() {}

    public static double seconds(Work work) throws Exception {
        long began = System.nanoTime();
        work.run();
        return (System.nanoTime() - began) / 1e9;
    }

    public static String medianAndRange(List<Double> values) {
        return String.format("%.2f (%.2f-%.2f)", median(values), Collections.min(values), Collections.max(values));
    }

    public static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
