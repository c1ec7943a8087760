package dev.hibana.hadoop.format;

import dev.hibana.Pair;
import dev.hibana.engine.codec.Copier;
import dev.hibana.engine.io.InputException;

/** The classes of the keys and values that a program expects of a format. */
public record PairTypes<K, V>(Class<K> key, Class<V> value) {
    /** Returns a pair of copies, as a reader fills the same objects again and again. */
    Pair<K, V> copyOf(Object readKey, Object readValue) {
        return Pair.of(checked(key, Copier.copy(readKey), "keys"), checked(value, Copier.copy(readValue), "values"));
    }

    /** A format may give null, which a pair can hold. */
    private static <T> T checked(Class<T> type, Object read, String which) {
        if (read != null && !type.isInstance(read)) {
            throw new InputException(
                    "The format's " + which + " are of " + read.getClass() + ", not " + type.getName());
        }
        return type.cast(read);
    }
}
