package dev.hibana.engine.stored;

import dev.hibana.Pair;
import dev.hibana.engine.io.InputException;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * What a program takes the rows of a published dataset to be.
 *
 * @param key and {@code value} count only if the rows are pairs
 */
public record RowType(String dataset, Class<?> row, Class<?> key, Class<?> value) {
    public RowType {
        row = boxed(row);
        key = boxed(key);
        value = boxed(value);
    }

    /** {@code long.class} is a {@code Class<Long>} too. */
    private static Class<?> boxed(Class<?> type) {
        return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    }

    public static RowType of(String dataset, Class<?> row) {
        return new RowType(dataset, row, Object.class, Object.class);
    }

    public void check(@Nullable Object found) {
        require(row, found, "row");
        if (found instanceof Pair<?, ?> pair) {
            require(key, pair.key(), "key");
            require(value, pair.value(), "value");
        }
    }

    private void require(Class<?> type, @Nullable Object found, String what) {
        if (found != null && !type.isInstance(found)) {
            throw new InputException("The dataset '" + dataset + "' has a " + what + " of "
                    + found.getClass().getTypeName() + ", and was opened as having " + what + "s of "
                    + type.getTypeName() + ".");
        }
    }
}
