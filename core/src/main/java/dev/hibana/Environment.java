package dev.hibana;

import java.util.Optional;

/** Reads the variables that give a builder its defaults. A blank one counts as unset. */
final class Environment {
    private Environment() {}

    static Optional<String> text(String name) {
        String value = System.getenv(name);
        return value == null || value.isBlank() ? Optional.empty() : Optional.of(value);
    }

    /** A positive number, or 0 if the variable is unset. */
    static int count(String name) {
        String value = text(name).orElse(null);
        if (value == null) {
            return 0;
        }
        if (!value.matches("[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException("$" + name + " must be a positive whole number, not '" + value + "'");
        }
        return Integer.parseInt(value);
    }
}
