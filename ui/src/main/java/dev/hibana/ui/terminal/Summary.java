package dev.hibana.ui.terminal;

import dev.hibana.ui.history.Figures;
import dev.hibana.ui.history.Totals;
import java.util.ArrayList;
import java.util.List;

/** Says in one line what happened between two moments. What matters least is last, and goes if there is no room. */
final class Summary {
    private static final String SEPARATOR = " · ";

    private Summary() {}

    static String of(Totals before, Totals after, int columns, Palette palette) {
        Figures.Attempts attempts = after.figures().attempts();
        Figures.Attempts earlier = before.figures().attempts();
        Figures.Bytes bytes = after.figures().bytes();
        Figures.Bytes bytesBefore = before.figures().bytes();
        long failed = after.failedJobs() - before.failedJobs();
        long cancelled = after.cancelledJobs() - before.cancelledJobs();

        List<String> parts = new ArrayList<>();
        parts.add(Words.count(after.jobs() - before.jobs(), "job", "jobs") + ", "
                + Words.count(after.stages() - before.stages(), "stage", "stages") + ", "
                + Words.count(attempts.succeeded() - earlier.succeeded(), "task", "tasks") + " in "
                + Words.time(after.busyMicros() - before.busyMicros()));
        addCount(parts, failed, "job failed", "jobs failed");
        addCount(parts, cancelled, "job cancelled", "jobs cancelled");
        addCount(parts, after.runningJobs(), "job unfinished", "jobs unfinished");
        addCount(parts, attempts.retries() - earlier.retries(), "retry", "retries");
        addCount(parts, attempts.backups() - earlier.backups(), "backup", "backups");
        addBytes(parts, bytes.files() - bytesBefore.files(), "read");
        addBytes(parts, bytes.cache() - bytesBefore.cache(), "from cache");
        addBytes(parts, bytes.shuffleWritten() - bytesBefore.shuffleWritten(), "shuffled");
        addBytes(parts, bytes.spilled() - bytesBefore.spilled(), "spilled");

        while (parts.size() > 1 && String.join(SEPARATOR, parts).length() + 2 >= columns) {
            parts.remove(parts.size() - 1);
        }
        String mark = failed > 0
                ? palette.bad("✗")
                : cancelled + after.runningJobs() > 0 ? palette.accent("•") : palette.good("✓");
        return mark + " " + palette.faint(String.join(SEPARATOR, parts));
    }

    private static void addCount(List<String> parts, long count, String one, String many) {
        if (count > 0) {
            parts.add(Words.count(count, one, many));
        }
    }

    private static void addBytes(List<String> parts, long bytes, String what) {
        if (bytes > 0) {
            parts.add(Words.bytes(bytes) + " " + what);
        }
    }
}
