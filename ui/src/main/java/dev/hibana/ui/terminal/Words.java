package dev.hibana.ui.terminal;

import java.util.List;
import java.util.Locale;

/** Numbers and names as they are shown on a terminal. */
public final class Words {
    private static final List<String> UNITS = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");

    private Words() {}

    /** In powers of 1,000, as on the pages. Only memory is shown in powers of two, as it is asked for. */
    public static String bytes(double bytes) {
        int unit = 0;
        double amount = bytes;
        for (; amount >= 999.5 && unit < UNITS.size() - 1; unit++) {
            amount /= 1_000;
        }
        return (unit > 0 && amount < 9.95 ? tenths(amount) : String.valueOf(Math.round(amount))) + " "
                + UNITS.get(unit);
    }

    public static String bytes(long bytes) {
        return bytes((double) bytes);
    }

    static String time(long micros) {
        if (micros < 999_500) {
            return Math.round(micros / 1e3) + " ms";
        }
        return micros < 9_950_000 ? tenths(micros / 1e6) + " s" : seconds(Math.round(micros / 1e6));
    }

    static String seconds(long seconds) {
        if (seconds < 60) {
            return seconds + " s";
        }
        return seconds < 3_600
                ? seconds / 60 + " min " + seconds % 60 + " s"
                : seconds / 3_600 + " h " + seconds / 60 % 60 + " min";
    }

    static String count(long count, String one, String many) {
        return count == 1 ? "1 " + one : String.format(Locale.ROOT, "%,d %s", count, many);
    }

    /** Pads or cuts a user's text to a width, and leaves none of it for the terminal to obey. */
    static String fit(String text, int width) {
        int[] characters = text.codePoints()
                .map(each -> Character.isISOControl(each) || Character.getType(each) == Character.FORMAT ? ' ' : each)
                .toArray();
        return characters.length > width
                ? new String(characters, 0, width - 1) + "…"
                : new String(characters, 0, characters.length) + " ".repeat(width - characters.length);
    }

    private static String tenths(double amount) {
        long tenths = Math.round(amount * 10);
        return tenths / 10 + "." + tenths % 10;
    }
}
