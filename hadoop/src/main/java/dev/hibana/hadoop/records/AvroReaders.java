package dev.hibana.hadoop.records;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** Makes readers that go straight from a file's schema to a shape. They load no class that a schema names. */
record AvroReaders(String file) {
    interface Reader {
        @Nullable
        Object read(Decoder in) throws IOException;
    }

    private interface Stored {
        Object read(Decoder in) throws IOException;
    }

    Reader of(Schema schema, Shape shape) {
        return switch (schema.getType()) {
            case NULL -> in -> null;
            case UNION -> {
                List<Reader> branches = schema.getTypes().stream()
                        .map(branch -> of(branch, shape))
                        .toList();
                yield in -> branches.get(in.readIndex()).read(in);
            }
            case RECORD -> row(schema, shape);
            case ARRAY -> list(schema, shape);
            case MAP -> map(schema, shape);
            case BOOLEAN -> single(Decoder::readBoolean, Column.plain(Boolean.class), shape);
            case INT, LONG -> single(Decoder::readLong, whole(schema), shape);
            case FLOAT -> single(Decoder::readFloat, Column.plain(Float.class), shape);
            case DOUBLE -> single(Decoder::readDouble, Column.plain(Double.class), shape);
            case STRING -> single(AvroReaders::bytes, Column.TEXT, shape);
            case ENUM -> single(in -> schema.getEnumSymbols().get(in.readEnum()), Column.plain(String.class), shape);
            case BYTES -> single(AvroReaders::bytes, binary(schema), shape);
            case FIXED -> single(in -> fixed(in, schema.getFixedSize()), binary(schema), shape);
        };
    }

    private Reader single(Stored stored, Column column, Shape shape) {
        UnaryOperator<Object> convert = column.into(shape, file);
        return in -> convert.apply(stored.read(in));
    }

    private Reader row(Schema schema, Shape shape) {
        if (!(shape instanceof Shape.Row row)) {
            throw shape.mismatch(file, "records");
        }
        List<Schema.Field> columns = schema.getFields();
        int[] fields = row.match(columns.stream().map(Schema.Field::name).toList(), file);
        Reader[] readers = new Reader[fields.length];
        for (int i = 0; i < fields.length; i++) {
            if (fields[i] >= 0) {
                readers[i] =
                        of(columns.get(i).schema(), row.fields().get(fields[i]).shape());
            }
        }
        return in -> {
            @Nullable Object[] values = new Object[row.fields().size()];
            for (int i = 0; i < fields.length; i++) {
                if (fields[i] >= 0) {
                    values[fields[i]] = readers[i].read(in);
                } else {
                    GenericDatumReader.skip(columns.get(i).schema(), in);
                }
            }
            return row.make(values, file);
        };
    }

    private Reader list(Schema schema, Shape shape) {
        if (!(shape instanceof Shape.ListOf list)) {
            throw shape.mismatch(file, "lists");
        }
        Reader element = of(schema.getElementType(), list.element());
        return in -> {
            List<@Nullable Object> elements = new ArrayList<>();
            for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
                for (long i = 0; i < count; i++) {
                    elements.add(element.read(in));
                }
            }
            return elements;
        };
    }

    private Reader map(Schema schema, Shape shape) {
        if (!(shape instanceof Shape.MapOf map)) {
            throw shape.mismatch(file, "maps");
        }
        Reader key = single(AvroReaders::bytes, Column.TEXT, map.key());
        Reader value = of(schema.getValueType(), map.value());
        return in -> {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            for (long count = in.readMapStart(); count > 0; count = in.mapNext()) {
                for (long i = 0; i < count; i++) {
                    entries.put(key.read(in), value.read(in));
                }
            }
            return entries;
        };
    }

    private static Column whole(Schema schema) {
        return switch (meaning(schema)) {
            case "date" -> Column.DATE;
            case "time-millis" -> Column.time(ChronoUnit.MILLIS);
            case "time-micros" -> Column.time(ChronoUnit.MICROS);
            case "timestamp-millis" -> Column.timestamp(ChronoUnit.MILLIS, true);
            case "timestamp-micros" -> Column.timestamp(ChronoUnit.MICROS, true);
            case "timestamp-nanos" -> Column.timestamp(ChronoUnit.NANOS, true);
            case "local-timestamp-millis" -> Column.timestamp(ChronoUnit.MILLIS, false);
            case "local-timestamp-micros" -> Column.timestamp(ChronoUnit.MICROS, false);
            case "local-timestamp-nanos" -> Column.timestamp(ChronoUnit.NANOS, false);
            default -> Column.plain(Long.class);
        };
    }

    private static Column binary(Schema schema) {
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            return Column.decimal(decimal.getScale());
        }
        return meaning(schema).equals("uuid") ? Column.BINARY_UUID : Column.plain(byte[].class);
    }

    private static String meaning(Schema schema) {
        return schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
    }

    private static byte[] bytes(Decoder in) throws IOException {
        ByteBuffer read = in.readBytes(null);
        byte[] bytes = new byte[read.remaining()];
        read.get(bytes);
        return bytes;
    }

    private static byte[] fixed(Decoder in, int length) throws IOException {
        byte[] bytes = new byte[length];
        in.readFixed(bytes);
        return bytes;
    }
}
