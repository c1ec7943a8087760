package dev.hibana.hadoop.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hibana.engine.io.InputException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a file's column of single values means.
 *
 * @param type the class that suits its values best
 * @param decode makes one of those of what is stored: a Boolean, Long, Float, Double or byte[]
 */
record Column(Class<?> type, UnaryOperator<Object> decode) {
    static final Column TEXT = new Column(String.class, stored -> text((byte[]) stored));
    static final Column DATE = new Column(LocalDate.class, stored -> LocalDate.ofEpochDay((Long) stored));
    static final Column BINARY_UUID = new Column(UUID.class, stored -> {
        ByteBuffer bytes = ByteBuffer.wrap((byte[]) stored);
        return new UUID(bytes.getLong(), bytes.getLong());
    });

    static Column plain(Class<?> type) {
        return new Column(type, stored -> stored);
    }

    static Column decimal(int scale) {
        return new Column(
                BigDecimal.class,
                stored -> stored instanceof Long unscaled
                        ? BigDecimal.valueOf(unscaled, scale)
                        : new BigDecimal(new BigInteger((byte[]) stored), scale));
    }

    static Column time(ChronoUnit unit) {
        return new Column(LocalTime.class, stored -> LocalTime.MIDNIGHT.plus((Long) stored, unit));
    }

    static Column timestamp(ChronoUnit unit, boolean utc) {
        return utc
                ? new Column(Instant.class, stored -> Instant.EPOCH.plus((Long) stored, unit))
                : new Column(
                        LocalDateTime.class,
                        stored -> LocalDate.EPOCH.atStartOfDay().plus((Long) stored, unit));
    }

    /**
     * Returns what turns a stored value into one of a shape, and refuses a value that would change on the way.
     *
     * @throws InputException if the column's values are of another kind
     */
    UnaryOperator<Object> into(Shape shape, String file) {
        UnaryOperator<Object> convert =
                shape instanceof Shape.Single single ? conversion(Scalar.boxed(single.type())) : null;
        if (convert == null) {
            throw shape.mismatch(file, "values of " + type.getSimpleName());
        }
        return stored -> {
            try {
                return convert.apply(decode.apply(stored));
            } catch (ArithmeticException | IllegalArgumentException | DateTimeException e) {
                throw new InputException(
                        file + " has a value that does not fit " + shape.place() + ": " + e.getMessage(), e);
            }
        };
    }

    private @Nullable UnaryOperator<Object> conversion(Class<?> target) {
        if (target == type) {
            return value -> value;
        } else if (type == Long.class) {
            return target == Integer.class
                    ? value -> narrowed((Long) value)
                    : then(Column::decimalOf, fromDecimal(target));
        } else if (type == BigDecimal.class) {
            return fromDecimal(target);
        } else if (type == Float.class) {
            return target == Double.class ? value -> ((Float) value).doubleValue() : null;
        } else if (type == String.class) {
            return fromText(target);
        } else if (type == UUID.class) {
            return then(Object::toString, fromText(target));
        }
        // Older writers of Parquet do not mark text as such.
        return type == byte[].class ? then(value -> text((byte[]) value), fromText(target)) : null;
    }

    private static @Nullable UnaryOperator<Object> then(
            UnaryOperator<Object> first, @Nullable UnaryOperator<Object> second) {
        return second == null ? null : value -> second.apply(first.apply(value));
    }

    private static Object decimalOf(Object whole) {
        return BigDecimal.valueOf((Long) whole);
    }

    private static int narrowed(long value) {
        if (value != (int) value) {
            throw new ArithmeticException(value + " needs a long");
        }
        return (int) value;
    }

    private static @Nullable UnaryOperator<Object> fromDecimal(Class<?> target) {
        if (target == Long.class) {
            return value -> ((BigDecimal) value).longValueExact();
        } else if (target == Integer.class) {
            return value -> ((BigDecimal) value).intValueExact();
        } else if (target == Short.class) {
            return value -> ((BigDecimal) value).shortValueExact();
        } else if (target == Byte.class) {
            return value -> ((BigDecimal) value).byteValueExact();
        }
        return target == BigDecimal.class ? value -> value : null;
    }

    private static @Nullable UnaryOperator<Object> fromText(Class<?> target) {
        if (target.isEnum()) {
            Map<Object, Object> constants = new LinkedHashMap<>();
            for (Object constant : target.getEnumConstants()) {
                constants.put(((Enum<?>) constant).name(), constant);
            }
            return name -> {
                Object constant = constants.get(name);
                if (constant == null) {
                    throw new IllegalArgumentException(name + " is not one of " + constants.keySet());
                }
                return constant;
            };
        } else if (target == UUID.class) {
            return value -> UUID.fromString((String) value);
        }
        return target == String.class ? value -> value : null;
    }

    private static String text(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        try {
            // The quick decoder puts this in the place of what it cannot decode.
            return text.indexOf('\uFFFD') < 0
                    ? text
                    : UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("it is not UTF-8", e);
        }
    }
}
