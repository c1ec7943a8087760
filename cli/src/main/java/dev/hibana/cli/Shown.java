package dev.hibana.cli;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Collectors;

/** Names, sizes and times as the commands print them. */
final class Shown {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneId.systemDefault());

    private Shown() {}

    /** A name may hold line breaks or a terminal's escape codes. */
    static String text(String text) {
        return escaped(text, "");
    }

    /** A message may quote a row, which must not be able to drive the terminal. It keeps its own layout. */
    static String message(String message) {
        return escaped(message, "\n\t");
    }

    private static String escaped(String text, String allowed) {
        return text.codePoints()
                .mapToObj(c -> Character.isISOControl(c) && allowed.indexOf(c) < 0
                        ? "\\x%02x".formatted(c)
                        : Character.toString(c))
                .collect(Collectors.joining());
    }

    static String count(long count, String thing) {
        return count + " " + thing + (count == 1 ? "" : "s");
    }

    static String time(Instant time) {
        return TIME.format(time);
    }
}
