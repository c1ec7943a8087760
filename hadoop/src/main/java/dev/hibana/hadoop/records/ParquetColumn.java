package dev.hibana.hadoop.records;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Takes the values of one column. */
final class ParquetColumn extends PrimitiveConverter {
    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

    /** The timestamps of Spark, Hive and Impala: the nanosecond of a day, and its Julian number. */
    private static final Column TWELVE_BYTE_INSTANT = new Column(Instant.class, stored -> {
        ByteBuffer bytes = ByteBuffer.wrap((byte[]) stored).order(ByteOrder.LITTLE_ENDIAN);
        return Instant.EPOCH.plusNanos(bytes.getLong()).plus(bytes.getInt() - JULIAN_DAY_OF_EPOCH, ChronoUnit.DAYS);
    });

    private static final Column UNSIGNED_INT = new Column(Long.class, stored -> (Long) stored & 0xFFFF_FFFFL);
    private static final Column UNSIGNED_LONG =
            new Column(BigDecimal.class, stored -> new BigDecimal(Long.toUnsignedString((Long) stored)));

    private final UnaryOperator<Object> convert;
    private final Consumer<Object> out;
    private final boolean sharesText;
    private @Nullable Dictionary dictionary;
    private @Nullable Object[] converted = {};

    ParquetColumn(PrimitiveType type, Shape shape, String file, Consumer<Object> out) {
        this.convert = meaningOf(type).into(shape, file);
        this.out = out;
        this.sharesText = type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.BINARY
                && ((Shape.Single) shape).scalar() == Scalar.TEXT;
    }

    /** Text is immutable, so each entry of a dictionary is decoded once and shared. */
    @Override
    public boolean hasDictionarySupport() {
        return sharesText;
    }

    @Override
    public void setDictionary(Dictionary next) {
        dictionary = next;
        converted = new Object[next.getMaxId() + 1];
    }

    @Override
    public void addValueFromDictionary(int id) {
        Object value = converted[id];
        if (value == null) {
            value = convert.apply(requireNonNull(dictionary).decodeToBinary(id).getBytes());
            converted[id] = value;
        }
        out.accept(value);
    }

    @Override
    public void addBinary(Binary value) {
        out.accept(convert.apply(value.getBytes()));
    }

    @Override
    public void addBoolean(boolean value) {
        out.accept(convert.apply(value));
    }

    @Override
    public void addDouble(double value) {
        out.accept(convert.apply(value));
    }

    @Override
    public void addFloat(float value) {
        out.accept(convert.apply(value));
    }

    @Override
    public void addInt(int value) {
        addLong(value);
    }

    @Override
    public void addLong(long value) {
        out.accept(convert.apply(value));
    }

    private static Column meaningOf(PrimitiveType type) {
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        if (meaning instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
            return Column.decimal(decimal.getScale());
        } else if (meaning instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation) {
            return Column.DATE;
        } else if (meaning instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation time) {
            return Column.time(ChronoUnit.valueOf(time.getUnit().name()));
        } else if (meaning instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation time) {
            return Column.timestamp(ChronoUnit.valueOf(time.getUnit().name()), time.isAdjustedToUTC());
        } else if (meaning instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation) {
            return Column.BINARY_UUID;
        } else if (meaning instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation whole && !whole.isSigned()) {
            return whole.getBitWidth() == Long.SIZE ? UNSIGNED_LONG : UNSIGNED_INT;
        } else if (meaning instanceof LogicalTypeAnnotation.StringLogicalTypeAnnotation) {
            return Column.TEXT;
        }
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> Column.plain(Boolean.class);
            case INT32, INT64 -> Column.plain(Long.class);
            case FLOAT -> Column.plain(Float.class);
            case DOUBLE -> Column.plain(Double.class);
            case INT96 -> TWELVE_BYTE_INSTANT;
            case BINARY, FIXED_LEN_BYTE_ARRAY -> Column.plain(byte[].class);
        };
    }
}
