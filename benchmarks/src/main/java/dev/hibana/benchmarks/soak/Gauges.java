package dev.hibana.benchmarks.soak;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Samples what could leak, each time that the cluster is at rest. It needs Linux, and the JDK's {@code jcmd}. */
final class Gauges {
    private static final int HEAP_SLACK_KIB = 2_048;
    private static final int THREAD_SLACK = 3;
    private static final int HANDLE_SLACK = 5;
    private static final int SCRATCH_SLACK_KIB = 16_384;
    private static final int LEAST_SAMPLES = 4;

    /** Samples of one figure, which may drift by its slack. */
    private record Series(int slack, List<Long> samples) {
        /** The first sample is left out, as caches are still cold. Pools come and go, but a leak lifts even the lows. */
        boolean hasGrown() {
            int third = (samples.size() - 1) / 3;
            return Collections.min(samples.subList(samples.size() - third, samples.size()))
                    > Collections.max(samples.subList(1, 1 + third)) + slack;
        }
    }

    private final Path histograms;
    private final Map<String, Series> all = new LinkedHashMap<>();

    /** @param histograms gets each heap's classes, to show what has grown */
    Gauges(Path histograms) throws IOException {
        this.histograms = Files.createDirectories(histograms);
    }

    void sample(String name, int slack, long value) {
        all.computeIfAbsent(name, unused -> new Series(slack, new ArrayList<>()))
                .samples()
                .add(value);
    }

    void sample(String name, ProcessHandle process, int round) throws IOException, InterruptedException {
        Path histogram = histograms.resolve(name + "-" + round);
        // This collects first, and its last line is the total.
        Process jcmd = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                        "" + process.pid(),
                        "GC.class_histogram")
                .redirectErrorStream(true)
                .redirectOutput(histogram.toFile())
                .start();
        Check.same(jcmd.waitFor(), 0, "The status of jcmd for " + histogram);
        String text = Files.readString(histogram).strip();
        String label = name + " " + process.pid();
        sample(label + ", heap KiB", HEAP_SLACK_KIB, Long.parseLong(text.substring(text.lastIndexOf(' ') + 1)) >> 10);
        sample(label + ", threads", THREAD_SLACK, countOf(process, "task"));
        sample(label + ", file handles", HANDLE_SLACK, countOf(process, "fd"));
        sample(label + ", nameless files KiB", SCRATCH_SLACK_KIB, namelessBytes(process) >> 10);
    }

    /** Prints every series that is long enough to judge, and returns the names of those that have grown. */
    List<String> report() {
        List<String> grown = new ArrayList<>();
        all.forEach((name, series) -> {
            if (series.samples().size() >= LEAST_SAMPLES) {
                System.out.println(name + ": " + series.samples());
                if (series.hasGrown()) {
                    grown.add(name);
                }
            }
        });
        return grown;
    }

    /** The sizes of the files below a folder that have an ending, while others may be deleting them. */
    static long bytesIn(Path folder, String ending) throws IOException {
        AtomicLong bytes = new AtomicLong();
        Files.walkFileTree(folder, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                bytes.addAndGet(file.toString().endsWith(ending) ? attributes.size() : 0);
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException cause) throws IOException {
                if (cause instanceof NoSuchFileException) {
                    return FileVisitResult.CONTINUE;
                }
                throw cause;
            }
        });
        return bytes.get();
    }

    /** Spill files lose their names once they are open, so no folder shows them. */
    private static long namelessBytes(ProcessHandle process) throws IOException {
        long bytes = 0;
        try (Stream<Path> handles = Files.list(Path.of("/proc", "" + process.pid(), "fd"))) {
            for (Path handle : handles.toList()) {
                try {
                    bytes += Files.readSymbolicLink(handle).toString().endsWith(" (deleted)") ? Files.size(handle) : 0;
                } catch (NoSuchFileException closedMeanwhile) {
                    // It holds nothing now.
                }
            }
        }
        return bytes;
    }

    private static long countOf(ProcessHandle process, String what) throws IOException {
        try (Stream<Path> entries = Files.list(Path.of("/proc", "" + process.pid(), what))) {
            return entries.count();
        }
    }
}
