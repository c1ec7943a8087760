package dev.hibana.engine.io.cell;

import dev.hibana.engine.io.InputException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes rows apart into cells: a record by its components, a map by its keys, and a single value as a column "value". The
 * first row names the columns, and the others must have the same.
 */
public final class Table {
    private List<String> columns = List.of();
    private @Nullable Class<?> recordClass;
    private List<Method> accessors = List.of();
    private List<?> keys = List.of();

    public List<String> columns() {
        return columns;
    }

    /** Returns values that fit in a cell, with null for none. */
    public List<@Nullable Object> cells(@Nullable Object row) {
        List<@Nullable Object> cells = new ArrayList<>(columns.size());
        if (row instanceof Record record) {
            addComponents(record, cells);
        } else if (row instanceof Map<?, ?> map) {
            addValues(map, cells);
        } else {
            requireColumns(List.of("value"));
            cells.add(row);
        }
        for (int i = 0; i < cells.size(); i++) {
            Object cell = cells.get(i) instanceof Optional<?> optional ? optional.orElse(null) : cells.get(i);
            if (cell != null && !(cell instanceof Enum<?>) && !CellReaders.supported(cell.getClass())) {
                throw new InputException("Cannot save a " + cell.getClass().getName() + " in the column "
                        + columns.get(i) + ". Map the rows to a record of texts, numbers and dates, or use saveAsJson");
            }
            cells.set(i, cell);
        }
        return cells;
    }

    public static String text(Object cell) {
        return cell instanceof Enum<?> constant ? constant.name() : cell.toString();
    }

    private void addComponents(Record record, List<@Nullable Object> cells) {
        if (record.getClass() != recordClass) {
            List<RecordComponent> components = List.of(record.getClass().getRecordComponents());
            requireColumns(components.stream().map(RecordComponent::getName).toList());
            accessors = components.stream().map(RecordComponent::getAccessor).toList();
            accessors.forEach(accessor -> accessor.setAccessible(true));
            recordClass = record.getClass();
        }
        for (Method accessor : accessors) {
            try {
                cells.add(accessor.invoke(record));
            } catch (ReflectiveOperationException e) {
                Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
                throw new InputException("Cannot save a row whose " + accessor.getName() + "() throws " + cause, cause);
            }
        }
    }

    private void addValues(Map<?, ?> map, List<@Nullable Object> cells) {
        if (keys.isEmpty() || keys.size() != map.size() || !map.keySet().containsAll(keys)) {
            List<?> own = new ArrayList<>(map.keySet());
            requireColumns(own.stream().map(String::valueOf).toList());
            keys = own;
        }
        for (Object key : keys) {
            cells.add(map.get(key));
        }
    }

    private void requireColumns(List<String> names) {
        if (names.isEmpty()) {
            throw new InputException("Cannot save a row that has no columns");
        } else if (columns.isEmpty()) {
            columns = names;
        } else if (!columns.equals(names)) {
            throw mixed(columns, names);
        }
    }

    public static InputException mixed(List<String> some, List<String> others) {
        return new InputException("Cannot save rows with the columns " + some + " and rows with " + others
                + " in one table. Map them to one kind of record");
    }
}
