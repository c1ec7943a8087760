package dev.hibana.hadoop.records;

import static java.util.Objects.requireNonNull;

import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.cell.Names;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a Java type looks like as data. Each shape knows its place, such as {@code Order.lines}, for messages. */
sealed interface Shape {
    String place();

    /** A number, a text or the like. */
    record Single(String place, Class<?> type, Scalar scalar) implements Shape {}

    record ListOf(String place, Shape element) implements Shape {}

    record MapOf(String place, Shape key, Shape value) implements Shape {
        Object keyOf(Map.Entry<?, ?> entry) {
            if (entry.getKey() == null) {
                throw new InputException("Cannot save " + place + ": it has a key that is null");
            }
            return entry.getKey();
        }
    }

    /** A record. */
    record Row(String place, Constructor<?> constructor, List<Field> fields) implements Shape {
        /** Takes a value or null for each field, and may change the array. */
        Object make(@Nullable Object[] values, String file) {
            for (int i = 0; i < values.length; i++) {
                Field field = fields.get(i);
                if (field.optional()) {
                    values[i] = Optional.ofNullable(values[i]);
                } else if (values[i] == null && !field.nullable()) {
                    throw new InputException(file + " has a null for "
                            + field.shape().place() + ". Declare it with a class such as Long, or as an Optional");
                }
            }
            try {
                return constructor.newInstance(values);
            } catch (ReflectiveOperationException e) {
                Throwable cause = e instanceof InvocationTargetException ? requireNonNull(e.getCause()) : e;
                throw new InputException(
                        "The constructor of " + place + " refused a row of " + file + ": " + cause, cause);
            }
        }

        /** Returns for each of a file's columns the number of its field, or -1 if it has none. */
        int[] match(List<String> columns, String file) {
            int[] matched = new int[columns.size()];
            Arrays.fill(matched, -1);
            for (int i = 0; i < fields.size(); i++) {
                Field field = fields.get(i);
                List<String> named = columns.contains(field.name())
                        ? List.of(field.name())
                        : columns.stream()
                                .filter(column -> Names.plain(column).equals(Names.plain(field.name())))
                                .toList();
                if (named.size() == 1 && matched[columns.indexOf(named.get(0))] < 0) {
                    matched[columns.indexOf(named.get(0))] = i;
                } else if (!named.isEmpty()) {
                    throw new InputException("In " + file + ", it is not clear which column "
                            + field.shape().place() + " means. Give the record's components the exact names: "
                            + columns);
                } else if (!field.optional()) {
                    throw new InputException(file + " has no column for "
                            + field.shape().place() + ". Rename it to one of " + columns + ", or make it an Optional");
                }
            }
            if (Arrays.stream(matched).allMatch(field -> field < 0)) {
                throw new InputException(file + " has none of the columns of " + place + ". It has " + columns);
            }
            return matched;
        }
    }

    /** A record's component. If it is an {@code Optional}, its shape is that of what it holds. */
    record Field(Method accessor, Shape shape, boolean optional) {
        String name() {
            return accessor.getName();
        }

        boolean nullable() {
            return !accessor.getReturnType().isPrimitive();
        }

        @Nullable
        Object of(Object row) {
            try {
                Object value = accessor.invoke(row);
                return value instanceof Optional<?> maybe ? maybe.orElse(null) : value;
            } catch (ReflectiveOperationException e) {
                throw new InputException("Cannot save a row whose " + name() + "() throws " + e.getCause(), e);
            }
        }
    }

    /** Refuses a record that has a component that cannot be a column. */
    static Row of(Class<?> record) {
        return row(record, record.getSimpleName(), Set.of());
    }

    /** Says that a column, described as in "a list", does not fit this shape. */
    default InputException mismatch(String file, String column) {
        return new InputException(
                "In " + file + ", the column for " + place() + " holds " + column + ". Declare it so");
    }

    private static Shape of(Type type, String place, Set<Class<?>> around) {
        if (type instanceof Class<?> plain) {
            Scalar scalar = Scalar.of(plain);
            if (scalar != null) {
                return new Single(place, plain, scalar);
            } else if (plain.isRecord()) {
                return row(plain, place, around);
            }
        } else if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            if (generic.getRawType() == List.class) {
                return new ListOf(place, of(arguments[0], "an element of " + place, around));
            } else if (generic.getRawType() == Map.class) {
                return new MapOf(
                        place,
                        of(arguments[0], "a key of " + place, around),
                        of(arguments[1], "a value of " + place, around));
            }
        }
        throw new IllegalArgumentException("No column can hold " + place + ", which is a " + type.getTypeName()
                + ". Use numbers, text, enums, byte[], dates and times, and lists, maps and records of those");
    }

    private static Row row(Class<?> type, String place, Set<Class<?>> around) {
        Set<Class<?>> inside = new HashSet<>(around);
        RecordComponent[] components = type.getRecordComponents();
        if (!inside.add(type) || components.length == 0) {
            throw new IllegalArgumentException(
                    "No column can hold " + place + ", a record that is empty or holds itself");
        }
        List<Field> fields = new ArrayList<>();
        for (RecordComponent component : components) {
            Type held = component.getGenericType();
            boolean optional = false;
            if (held instanceof ParameterizedType generic && generic.getRawType() == Optional.class) {
                optional = true;
                held = generic.getActualTypeArguments()[0];
            }
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            fields.add(new Field(accessor, of(held, place + "." + component.getName(), inside), optional));
        }
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(
                    Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return new Row(place, constructor, List.copyOf(fields));
        } catch (NoSuchMethodException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
