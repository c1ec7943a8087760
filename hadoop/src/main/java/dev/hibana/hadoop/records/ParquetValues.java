package dev.hibana.hadoop.records;

import static java.util.Objects.requireNonNull;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Gives a Parquet writer the schema of a shape, and takes its records apart for it. */
final class ParquetValues extends WriteSupport<Object> {
    private final Shape.Row rowShape;
    private @Nullable RecordConsumer consumer;

    ParquetValues(Shape.Row rowShape) {
        this.rowShape = rowShape;
    }

    @Override
    @SuppressWarnings("deprecation") // Deprecated, yet abstract.
    public WriteContext init(Configuration configuration) {
        return new WriteContext(new MessageType(rowShape.place(), fieldsOf(rowShape)), Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer next) {
        consumer = next;
    }

    @Override
    public void write(Object row) {
        RecordConsumer out = requireNonNull(consumer);
        out.startMessage();
        writeFields(rowShape, row, out);
        out.endMessage();
    }

    private static Type[] fieldsOf(Shape.Row row) {
        return row.fields().stream()
                .map(field -> typeOf(
                        field.shape(), field.nullable() ? Repetition.OPTIONAL : Repetition.REQUIRED, field.name()))
                .toArray(Type[]::new);
    }

    private static Type typeOf(Shape shape, Repetition repetition, String name) {
        if (shape instanceof Shape.Single single) {
            return column(single.scalar(), repetition).named(name);
        } else if (shape instanceof Shape.ListOf list) {
            return Types.list(repetition)
                    .element(typeOf(list.element(), Repetition.OPTIONAL, "element"))
                    .named(name);
        } else if (shape instanceof Shape.MapOf map) {
            return Types.map(repetition)
                    .key(typeOf(map.key(), Repetition.REQUIRED, "key"))
                    .value(typeOf(map.value(), Repetition.OPTIONAL, "value"))
                    .named(name);
        }
        return Types.buildGroup(repetition)
                .addFields(fieldsOf((Shape.Row) shape))
                .named(name);
    }

    private static Types.PrimitiveBuilder<PrimitiveType> column(Scalar scalar, Repetition repetition) {
        return switch (scalar) {
            case BOOLEAN -> Types.primitive(PrimitiveTypeName.BOOLEAN, repetition);
            case INT -> Types.primitive(INT32, repetition);
            case LONG -> Types.primitive(INT64, repetition);
            case FLOAT -> Types.primitive(PrimitiveTypeName.FLOAT, repetition);
            case DOUBLE -> Types.primitive(PrimitiveTypeName.DOUBLE, repetition);
            case TEXT -> Types.primitive(BINARY, repetition).as(LogicalTypeAnnotation.stringType());
            case BYTES -> Types.primitive(BINARY, repetition);
            case DECIMAL ->
                Types.primitive(BINARY, repetition)
                        .as(LogicalTypeAnnotation.decimalType(Scalar.DECIMAL_SCALE, Scalar.DECIMAL_DIGITS));
            case DATE -> Types.primitive(INT32, repetition).as(LogicalTypeAnnotation.dateType());
            case TIME -> Types.primitive(INT64, repetition).as(LogicalTypeAnnotation.timeType(false, TimeUnit.MICROS));
            case INSTANT ->
                Types.primitive(INT64, repetition).as(LogicalTypeAnnotation.timestampType(true, TimeUnit.MICROS));
            case DATE_TIME ->
                Types.primitive(INT64, repetition).as(LogicalTypeAnnotation.timestampType(false, TimeUnit.MICROS));
        };
    }

    private static void writeFields(Shape.Row shape, Object row, RecordConsumer out) {
        for (int i = 0; i < shape.fields().size(); i++) {
            Shape.Field field = shape.fields().get(i);
            writeField(field.name(), i, field.shape(), field.of(row), out);
        }
    }

    private static void writeField(String name, int index, Shape shape, @Nullable Object value, RecordConsumer out) {
        if (value == null) {
            return;
        }
        out.startField(name, index);
        if (shape instanceof Shape.Single single) {
            writeStored(single.scalar().stored(value, single.place()), out);
        } else {
            out.startGroup();
            if (shape instanceof Shape.Row row) {
                writeFields(row, value, out);
            } else if (shape instanceof Shape.ListOf list) {
                writeRepeated(
                        "list",
                        (List<?>) value,
                        out,
                        element -> writeField("element", 0, list.element(), element, out));
            } else if (shape instanceof Shape.MapOf map) {
                writeRepeated("key_value", ((Map<?, ?>) value).entrySet(), out, entry -> {
                    writeField("key", 0, map.key(), map.keyOf(entry), out);
                    writeField("value", 1, map.value(), entry.getValue(), out);
                });
            }
            out.endGroup();
        }
        out.endField(name, index);
    }

    private static <T> void writeRepeated(String name, Collection<T> items, RecordConsumer out, Consumer<T> writer) {
        if (!items.isEmpty()) {
            out.startField(name, 0);
            for (T item : items) {
                out.startGroup();
                writer.accept(item);
                out.endGroup();
            }
            out.endField(name, 0);
        }
    }

    private static void writeStored(Object stored, RecordConsumer out) {
        if (stored instanceof byte[] bytes) {
            out.addBinary(Binary.fromReusedByteArray(bytes)); // The program may fill it again.
        } else if (stored instanceof Long number) {
            out.addLong(number);
        } else if (stored instanceof Integer number) {
            out.addInteger(number);
        } else if (stored instanceof Double number) {
            out.addDouble(number);
        } else if (stored instanceof Float number) {
            out.addFloat(number);
        } else {
            out.addBoolean((Boolean) stored);
        }
    }
}
