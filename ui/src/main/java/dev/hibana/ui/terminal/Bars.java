package dev.hibana.ui.terminal;

import dev.hibana.ui.history.History;
import dev.hibana.ui.history.Snapshot;
import dev.hibana.ui.history.State;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Lays out a line for each stage of the running jobs: its name, a bar, tasks, bytes, rate and time left. */
record Bars(int columns, Palette palette) {
    private static final int MAX_LINES = 6;
    private static final int LONGEST_NAME = 40;
    private static final int SHORTEST_NAME = 8;
    private static final int LONGEST_BAR = 40;
    private static final int SHORTEST_BAR = 8;

    List<String> lines(History.Activity activity) {
        List<Snapshot.Stage> stages = chosen(activity.stages());
        List<List<String>> cells =
                stages.stream().map(stage -> cells(stage, activity.now())).toList();
        int digits = stages.stream()
                .mapToInt(stage -> String.valueOf(stage.tasks()).length())
                .max()
                .orElse(1);
        int[] widths = {2 * digits + 1, 6, 8, 9};
        int room = columns - 3 - Arrays.stream(widths).map(width -> width + 2).sum();
        int longest =
                stages.stream().mapToInt(stage -> stage.name().length()).max().orElse(1);
        int name = Math.max(SHORTEST_NAME, Math.min(Math.min(longest, LONGEST_NAME), room - SHORTEST_BAR - 4));
        int bar = Math.max(SHORTEST_BAR, Math.min(LONGEST_BAR, room - name));

        List<String> lines = new ArrayList<>();
        for (int row = 0; row < stages.size(); row++) {
            Snapshot.Stage stage = stages.get(row);
            StringBuilder line = new StringBuilder(Words.fit(stage.name(), name) + "  " + bar(stage, bar));
            for (int column = 0; column < widths.length; column++) {
                String cell = cells.get(row).get(column);
                line.append(" ".repeat(2 + Math.max(0, widths[column] - cell.length())))
                        .append(cell);
            }
            lines.add(line.toString());
        }
        long hidden = running(activity.stages()) - running(stages);
        if (hidden > 0) {
            lines.add(palette.faint("and " + Words.count(hidden, "more stage", "more stages")));
        }
        activity.jobs().stream()
                .map(Snapshot.Job::waitingFor)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(reason ->
                        lines.add(palette.accent(Words.fit("Waiting: " + reason, Math.max(2, columns - 1)))));
        if (lines.isEmpty() && !activity.jobs().isEmpty()) {
            lines.add(palette.faint("Waiting for executors"));
        }
        return lines;
    }

    /** The running stages, and as many of the latest others as there is room for, in the order that they began. */
    private static List<Snapshot.Stage> chosen(List<Snapshot.Stage> stages) {
        return stages.stream()
                .sorted(Comparator.comparing((Snapshot.Stage stage) -> stage.state() != State.RUNNING)
                        .thenComparingLong(stage -> -stage.runStart()))
                .limit(MAX_LINES)
                .sorted(Comparator.comparingLong(Snapshot.Stage::runStart))
                .toList();
    }

    private static long running(List<Snapshot.Stage> stages) {
        return stages.stream().filter(stage -> stage.state() == State.RUNNING).count();
    }

    private static List<String> cells(Snapshot.Stage stage, long now) {
        boolean running = stage.state() == State.RUNNING;
        long micros = Math.max(1, (running ? now : stage.end()) - stage.runStart());
        long bytes = stage.runBytes();
        String rate = bytes > 0 ? Words.bytes(bytes * 1e6 / micros) + "/s" : "";
        String time = Words.time(micros);
        if (running && stage.done() > 0) {
            double secondsLeft = micros / 1e6 * (stage.tasks() - stage.done()) / stage.done();
            time = roughly((long) Math.ceil(secondsLeft)) + " left";
        }
        return List.of(stage.done() + "/" + stage.tasks(), bytes > 0 ? Words.bytes(bytes) : "", rate, time);
    }

    private static String roughly(long seconds) {
        if (seconds < 100) {
            return seconds + " s";
        }
        return seconds < 6_000 ? Math.round(seconds / 60.0) + " m" : Math.round(seconds / 3_600.0) + " h";
    }

    private String bar(Snapshot.Stage stage, int width) {
        int halves = (int) (2L * width * stage.done() / Math.max(1, stage.tasks()));
        String filled = "━".repeat(halves / 2) + (halves % 2 == 1 ? "╸" : "");
        String painted = switch (stage.state()) {
            case SUCCEEDED -> palette.good(filled);
            case FAILED -> palette.bad(filled);
            default -> palette.accent(filled);
        };
        return painted + palette.faint("─".repeat(width - filled.length()));
    }
}
