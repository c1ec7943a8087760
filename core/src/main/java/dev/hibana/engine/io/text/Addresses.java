package dev.hibana.engine.io.text;

import dev.hibana.engine.io.InputException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the part of a value that has printed as an address, such as {@code [D@1b6d3586}, in place of its content. */
final class Addresses {
    private static final Pattern HASH = Pattern.compile("@[0-9a-f]++(?![\\w.-])");
    private static final int LEVELS = 8;

    private Addresses() {}

    /** Returns the class of such a part of a value that has printed as the given text, or null if there is none. */
    static @Nullable Class<?> in(Object value, String text) {
        boolean possible = !(value instanceof String)
                && text.indexOf('@') > 0
                && HASH.matcher(text).find();
        return possible ? in(value, text, LEVELS) : null;
    }

    private static @Nullable Class<?> in(@Nullable Object value, String text, int levels) {
        if (value == null || levels == 0) {
            return null;
        }
        String name = value.getClass().getName() + "@";
        if (text.contains(name) && text.contains(name + Integer.toHexString(value.hashCode()))) {
            return value.getClass();
        }
        for (Object part : parts(value)) {
            Class<?> found = in(part, text, levels - 1);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private static Collection<?> parts(Object value) {
        if (value instanceof Collection<?> collection) {
            return collection;
        } else if (value instanceof Map<?, ?> map) {
            return map.entrySet();
        } else if (value instanceof Map.Entry<?, ?> entry) {
            return Arrays.asList(entry.getKey(), entry.getValue());
        } else if (value instanceof Optional<?> optional) {
            return optional.stream().toList();
        }
        return value instanceof Record record ? components(record) : List.of();
    }

    private static List<@Nullable Object> components(Record record) {
        List<@Nullable Object> components = new ArrayList<>();
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            Method accessor = component.getAccessor();
            try {
                components.add(accessor.trySetAccessible() ? accessor.invoke(record) : null);
            } catch (ReflectiveOperationException e) {
                Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
                throw new InputException("Cannot save a row whose " + accessor.getName() + "() throws " + cause, cause);
            }
        }
        return components;
    }
}
