package dev.hibana.engine.io.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.PathNames;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Names a folder after a key, so that keys with different texts get different names and every reader sees them. */
final class KeyFolders {
    private KeyFolders() {}

    /** Returns what a key prints as, or null for null. */
    static @Nullable String text(@Nullable Object key) {
        if (key == null) {
            return null;
        }
        String text = key.toString();
        if (text.indexOf('@') > 0
                && text.equals(key.getClass().getName() + "@" + Integer.toHexString(key.hashCode()))) {
            throw new InputException(
                    "Cannot name a folder after a " + key.getClass().getSimpleName()
                            + ", which has no toString() of its own. Map the keys to texts first");
        }
        return text;
    }

    /** Escaping never puts a small letter after a percent sign, which leaves those free for the special names. */
    static String name(@Nullable String text) {
        if (text == null || text.isEmpty()) {
            return text == null ? "%null" : "%empty";
        }
        StringBuilder escaped = new StringBuilder();
        int[] characters = text.codePoints().toArray();
        for (int i = 0; i < characters.length; i++) {
            int c = characters[i];
            boolean inside = i > 0 && i < characters.length - 1;
            if (Character.isLetterOrDigit(c) || c == '-' || (i > 0 && c == '_') || (inside && (c == '.' || c == ' '))) {
                escaped.appendCodePoint(c);
            } else if (Character.getType(c) == Character.SURROGATE) {
                escaped.append(String.format("%%u%04X", c));
            } else {
                escaped.append(HexFormat.of()
                        .withPrefix("%")
                        .withUpperCase()
                        .formatHex(Character.toString(c).getBytes(UTF_8)));
            }
        }
        return PathNames.shortened(escaped.toString());
    }
}
