package dev.hibana.engine.io.csv;

import dev.hibana.CsvOptions;
import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.Messages;
import dev.hibana.engine.io.cell.CellException;
import dev.hibana.engine.io.cell.CellReader;
import dev.hibana.engine.io.cell.CellReaders;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CSV rows as records, whose components take the columns of the same name. */
record CsvRecords<R>(Class<R> type, CsvOptions options) implements CsvFormat<R> {
    CsvRecords {
        if (!type.isRecord() || type.getRecordComponents().length == 0) {
            throw new IllegalArgumentException(
                    "CSV rows are read into a record with components, and " + type.getName() + " is not one");
        }
        for (RecordComponent component : type.getRecordComponents()) {
            if (!CellReaders.supported(valueClass(component))) {
                throw new IllegalArgumentException("A CSV cell cannot be read as "
                        + component.getGenericType().getTypeName() + " for " + type.getSimpleName() + "."
                        + component.getName() + ". Make it a String, and parse it in a map");
            }
        }
    }

    @Override
    public List<String> wanted() {
        return Stream.of(type.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
    }

    @Override
    public RowMaker<R> maker(String path, CsvLayout layout) {
        RecordComponent[] components = type.getRecordComponents();
        int[] indexes = Stream.of(components)
                .mapToInt(component -> column(path, layout, component.getName()))
                .toArray();
        List<CellReader> readers = CellReaders.of(
                IntStream.range(0, components.length)
                        .mapToObj(i -> new CellReaders.Column(valueClass(components[i]), sample(layout, indexes[i])))
                        .toList(),
                IntStream.range(0, layout.names().size())
                        .filter(column -> IntStream.of(indexes).noneMatch(index -> index == column))
                        .mapToObj(column -> sample(layout, column))
                        .toList(),
                options,
                layout.dialect().separator());
        Binding[] bindings = new Binding[components.length];
        Arrays.setAll(
                bindings,
                i -> new Binding(
                        components[i], indexes[i], layout.column(indexes[i]), readers.get(i), options.missing()));
        Constructor<R> constructor = constructor(components);
        return row -> {
            @Nullable Object[] values = new Object[bindings.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = bindings[i].value(row);
            }
            try {
                return constructor.newInstance(values);
            } catch (InvocationTargetException e) {
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                throw new BadRowException(
                        ": " + type.getSimpleName() + " refuses "
                                + Messages.quote(row.text(layout.dialect().separator())) + ": " + e.getCause(),
                        e.getCause());
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        };
    }

    private static int column(String path, CsvLayout layout, String name) {
        List<Integer> matches = CsvHeaders.matches(layout.names(), name);
        if (matches.isEmpty()) {
            throw new InputException("withColumns names " + layout.names() + ", but not " + name);
        } else if (matches.size() > 1) {
            throw new InputException(path + ": both " + layout.column(matches.get(0)) + " and "
                    + layout.column(matches.get(1)) + " could be " + name + ". Rename them with withSkipLines("
                    + layout.linesAbove() + ") and withColumns(...)");
        }
        return matches.get(0);
    }

    private static List<String> sample(CsvLayout layout, int column) {
        return layout.sample().stream()
                .map(row -> row.cell(column))
                .filter(Objects::nonNull)
                .map(String::strip)
                .toList();
    }

    private Constructor<R> constructor(RecordComponent[] components) {
        try {
            Constructor<R> constructor = type.getDeclaredConstructor(
                    Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return constructor;
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the class of a component's values, boxed and out of its Optional. */
    private static Class<?> valueClass(RecordComponent component) {
        if (component.getType() == Optional.class
                && component.getGenericType() instanceof ParameterizedType optional
                && optional.getActualTypeArguments()[0] instanceof Class<?> inner) {
            return inner;
        }
        return MethodType.methodType(component.getType()).wrap().returnType();
    }

    /** A component and its column. */
    private static final class Binding {
        private final Class<?> declared;
        private final boolean text;
        private final int index;
        private final String column;
        private final CellReader reader;
        private final List<String> missing;

        Binding(RecordComponent component, int index, String column, CellReader reader, List<String> missing) {
            this.declared = component.getType();
            this.text = valueClass(component) == String.class || valueClass(component) == Character.class;
            this.index = index;
            this.column = column;
            this.reader = reader;
            this.missing = missing;
        }

        @Nullable
        Object value(CsvRow row) throws BadRowException {
            String cell = row.cell(index);
            if (cell != null && !text) {
                cell = cell.isBlank() ? null : cell.strip();
            }
            if (cell == null || (!missing.isEmpty() && missing.contains(cell.strip()))) {
                return absent();
            }
            try {
                Object value = reader.read(cell);
                return declared == Optional.class ? Optional.of(value) : value;
            } catch (CellException e) {
                throw new BadRowException(", " + column + ": " + Messages.quote(cell) + " " + e.getMessage(), null);
            }
        }

        private @Nullable Object absent() throws BadRowException {
            if (declared.isPrimitive()) {
                String boxed =
                        MethodType.methodType(declared).wrap().returnType().getSimpleName();
                throw new BadRowException(
                        ", " + column + ": the cell has no value, which a component of type " + declared
                                + " needs. Make it " + boxed + " or Optional<" + boxed + ">",
                        null);
            }
            return declared == Optional.class ? Optional.empty() : null;
        }
    }
}
