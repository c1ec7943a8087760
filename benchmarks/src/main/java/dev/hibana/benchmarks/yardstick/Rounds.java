package dev.hibana.benchmarks.yardstick;

import dev.hibana.benchmarks.Jvm;
import dev.hibana.benchmarks.Timing;
import dev.hibana.benchmarks.Workshop;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The times and answers of a workload's rounds, as {@link Logic#time} prints them. */
public record Rounds(List<Double> seconds, Set<String> answers) {
    /** Runs the rounds in one JVM, except for {@code start}, whose every round is a whole process. */
    public static Rounds measure(Jvm jvm, String mainClass, String workload, Path data, int count) throws Exception {
        List<String> lines = new ArrayList<>();
        List<Double> walls = new ArrayList<>();
        boolean wholeProcess = workload.equals("start");
        for (int launch = 0; launch < (wholeProcess ? count : 1); launch++) {
            Path out = Workshop.emptyFolder("scratch").resolve("out");
            walls.add(Timing.seconds(
                    () -> lines.addAll(jvm.run(mainClass, workload, data, out, wholeProcess ? 1 : count))));
        }
        Rounds printed = parse(lines);
        return wholeProcess ? new Rounds(walls, printed.answers()) : printed;
    }

    public static Rounds parse(List<String> lines) {
        List<String[]> rounds = lines.stream()
                .filter(line -> line.startsWith("round "))
                .map(line -> line.split(" ", -1))
                .toList();
        return new Rounds(
                rounds.stream().map(round -> Double.valueOf(round[1])).toList(),
                rounds.stream().map(round -> round[2]).collect(Collectors.toSet()));
    }

    static void requireOneAnswer(String workload, Rounds... engines) {
        List<Set<String>> answers = Arrays.stream(engines).map(Rounds::answers).toList();
        if (answers.stream().flatMap(Set::stream).distinct().count() != 1) {
            throw new IllegalStateException("The answers to " + workload + " differ: " + answers);
        }
    }

    /** The median of all rounds but the first. */
    public double warm() {
        return Timing.median(seconds.subList(1, seconds.size()));
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.2f (%.2f)", warm(), seconds.get(0));
    }
}
