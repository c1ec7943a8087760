package dev.hibana.hadoop.records;

import static java.util.Objects.requireNonNull;

import dev.hibana.engine.pipeline.Casts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Builds records of the values that Parquet's reader pushes, and says which columns it needs for that. */
final class ParquetRows extends RecordMaterializer<Object> {
    private final String file;
    private final Part root;
    private @Nullable Object current;

    /** What is wanted of a column or a group of them, and what takes its values. */
    private record Part(Type wanted, Converter converter) {}

    ParquetRows(MessageType schema, Shape.Row shape, String file) {
        this.file = file;
        this.root = row(schema, shape, row -> current = row);
    }

    MessageType wanted() {
        return new MessageType(
                root.wanted().getName(), root.wanted().asGroupType().getFields());
    }

    @Override
    public Object getCurrentRecord() {
        return requireNonNull(current);
    }

    @Override
    public GroupConverter getRootConverter() {
        return root.converter().asGroupConverter();
    }

    private Part part(Type column, Shape shape, Consumer<Object> out) {
        if (column.isPrimitive()) {
            return new Part(column, new ParquetColumn(column.asPrimitiveType(), shape, file, out));
        }
        GroupType group = column.asGroupType();
        LogicalTypeAnnotation meaning = group.getLogicalTypeAnnotation();
        if (meaning instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation) {
            if (!(shape instanceof Shape.ListOf list)) {
                throw shape.mismatch(file, "lists");
            }
            return list(group, list, out);
        }
        if (meaning instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
                || meaning instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation) {
            if (!(shape instanceof Shape.MapOf map)) {
                throw shape.mismatch(file, "maps");
            }
            return map(group, map, out);
        }
        if (!(shape instanceof Shape.Row row)) {
            throw shape.mismatch(file, "records");
        }
        return row(group, row, out);
    }

    private Part row(GroupType group, Shape.Row row, Consumer<Object> out) {
        int[] fields = row.match(group.getFields().stream().map(Type::getName).toList(), file);
        @Nullable Object[] values = new Object[row.fields().size()];
        List<Part> parts = new ArrayList<>();
        List<Integer> bareLists = new ArrayList<>();
        for (int i = 0; i < fields.length; i++) {
            int field = fields[i];
            if (field < 0) {
                continue;
            }
            Type column = group.getType(i);
            Shape shape = row.fields().get(field).shape();
            if (!column.isRepetition(Type.Repetition.REPEATED)) {
                parts.add(part(column, shape, value -> values[field] = value));
            } else if (shape instanceof Shape.ListOf list) {
                bareLists.add(field);
                parts.add(part(
                        column,
                        list.element(),
                        value -> Casts.<List<Object>>unchecked(requireNonNull(values[field]))
                                .add(value)));
            } else {
                throw shape.mismatch(file, "lists");
            }
        }
        Runnable start = () -> {
            Arrays.fill(values, null);
            for (int field : bareLists) {
                values[field] = new ArrayList<>();
            }
        };
        return group(group, parts, start, () -> out.accept(row.make(values, file)));
    }

    private Part list(GroupType group, Shape.ListOf list, Consumer<Object> out) {
        List<@Nullable Object> elements = new ArrayList<>();
        Type repeated = group.getType(0);
        Part inner;
        if (isElementItself(repeated, group)) {
            inner = part(repeated, list.element(), elements::add);
        } else {
            Part element = part(
                    repeated.asGroupType().getType(0),
                    list.element(),
                    value -> elements.set(elements.size() - 1, value));
            inner = group(repeated.asGroupType(), List.of(element), () -> elements.add(null), () -> {});
        }
        return group(group, List.of(inner), elements::clear, () -> out.accept(new ArrayList<>(elements)));
    }

    /** Older writers left out the group around each element. These are the format's rules for telling that. */
    private static boolean isElementItself(Type repeated, GroupType list) {
        return repeated.isPrimitive()
                || repeated.asGroupType().getFieldCount() > 1
                || repeated.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
                || repeated.getName().equals("array")
                || repeated.getName().equals(list.getName() + "_tuple");
    }

    private Part map(GroupType group, Shape.MapOf map, Consumer<Object> out) {
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        @Nullable Object[] entry = new Object[2];
        GroupType repeated = group.getType(0).asGroupType();
        List<Part> parts = List.of(
                part(repeated.getType(0), map.key(), key -> entry[0] = key),
                part(repeated.getType(1), map.value(), value -> entry[1] = value));
        Part inner = group(repeated, parts, () -> Arrays.fill(entry, null), () -> entries.put(entry[0], entry[1]));
        return group(group, List.of(inner), entries::clear, () -> out.accept(new LinkedHashMap<>(entries)));
    }

    private static Part group(GroupType type, List<Part> parts, Runnable start, Runnable end) {
        return new Part(type.withNewFields(parts.stream().map(Part::wanted).toList()), new GroupConverter() {
            @Override
            public Converter getConverter(int index) {
                return parts.get(index).converter();
            }

            @Override
            public void start() {
                start.run();
            }

            @Override
            public void end() {
                end.run();
            }
        });
    }
}
