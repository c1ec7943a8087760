package dev.hibana.yarn;

import dev.hibana.cluster.launch.ContainerSize;
import dev.hibana.yarn.YarnMessage.Ended;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;

/** Puts what YARN reports in words that name the cause and the fix. */
final class Explanations {
    private static final int LONGEST_DIAGNOSTICS = 2_000;
    private static final Pattern NOISE =
            Pattern.compile("at |INFO: |Last \\d+ bytes of|Container id:|Exit code:|\\. Failing the");

    private Explanations() {}

    static String firstLine(Exception failure) {
        String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        return message.lines().findFirst().orElse("").replaceFirst("; For more details see.*", "");
    }

    static String tooLarge(ContainerSize size, String limiter, long mebibytes, int cores) {
        return "An executor's container needs " + size.mebibytes() + " MiB (" + (size.heapBytes() >> 20)
                + " of them heap) and " + size.cores() + " cores, but " + limiter + " allows at most " + mebibytes
                + " MiB and " + cores + " cores. Lower "
                + (size.mebibytes() > mebibytes ? "--executor-memory." : "--executor-cores.");
    }

    static String gaveUp(String obstacle, Duration wait) {
        return "Gave up after " + wait.toSeconds() + " s: " + obstacle + ". Choose another --queue, ask for less with"
                + " --executor-memory and --executor-cores, or wait longer with " + YarnSite.QUEUE_WAIT + ".";
    }

    /** Reads on from an executor's name. */
    static String of(Ended ended) {
        String container = "its container " + ended.container() + " on " + ended.host();
        return switch (ended.status()) {
            case ContainerExitStatus.PREEMPTED -> container + " was preempted for another queue";
            case ContainerExitStatus.KILLED_EXCEEDED_PMEM, ContainerExitStatus.KILLED_EXCEEDED_VMEM ->
                container + " used more memory than YARN allows; raise --executor-memory. "
                        + ended.diagnostics().lines().findFirst().orElse("");
            default -> container + " ended with status " + ended.status() + ". " + ofDiagnostics(ended.diagnostics());
        };
    }

    /** YARN's account of a process's end, which says much twice and holds the tail of its standard error. */
    static String ofDiagnostics(String diagnostics) {
        String text = diagnostics
                .lines()
                .map(line -> line.replaceFirst("\\[\\d{4}-[\\d :.-]+]", "").strip())
                .filter(line -> !line.isEmpty() && !NOISE.matcher(line).lookingAt())
                .distinct()
                .collect(Collectors.joining("\n"));
        String shown = text.length() > LONGEST_DIAGNOSTICS
                ? "..." + text.substring(text.length() - LONGEST_DIAGNOSTICS)
                : text;
        if (text.contains("UnsupportedClassVersionError") || text.contains("/bin/java: ")) {
            return shown + "\nThe nodes need Java 17 or later. Set " + YarnSite.JAVA_HOME + " to where they have it.";
        }
        if (text.contains("FileNotFoundException")) {
            return shown + "\nSet " + YarnSite.STAGING + " to a folder that every node can read.";
        }
        return shown;
    }
}
