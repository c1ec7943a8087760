package dev.hibana.hadoop.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hibana.engine.io.InputException;
import java.math.BigDecimal;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The kinds of single value that are written, which both formats store alike. */
enum Scalar {
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    TEXT,
    BYTES,
    DECIMAL,
    DATE,
    TIME,
    INSTANT,
    DATE_TIME;

    /** A column has one scale for all its decimals. These are what Spark gives a BigDecimal. */
    static final int DECIMAL_DIGITS = 38;

    static final int DECIMAL_SCALE = 18;

    private static final Map<Class<?>, Scalar> BY_CLASS = Map.ofEntries(
            Map.entry(Boolean.class, BOOLEAN),
            Map.entry(Byte.class, INT),
            Map.entry(Short.class, INT),
            Map.entry(Integer.class, INT),
            Map.entry(Long.class, LONG),
            Map.entry(Float.class, FLOAT),
            Map.entry(Double.class, DOUBLE),
            Map.entry(String.class, TEXT),
            Map.entry(UUID.class, TEXT),
            Map.entry(byte[].class, BYTES),
            Map.entry(BigDecimal.class, DECIMAL),
            Map.entry(LocalDate.class, DATE),
            Map.entry(LocalTime.class, TIME),
            Map.entry(Instant.class, INSTANT),
            Map.entry(LocalDateTime.class, DATE_TIME));

    static @Nullable Scalar of(Class<?> type) {
        return type.isEnum() ? TEXT : BY_CLASS.get(boxed(type));
    }

    static Class<?> boxed(Class<?> type) {
        return java.lang.invoke.MethodType.methodType(type).wrap().returnType();
    }

    /**
     * Returns a value as it is stored: a Boolean, Integer, Long, Float, Double or byte[].
     *
     * @throws InputException if it would not be the same when read
     */
    Object stored(Object value, String place) {
        try {
            return switch (this) {
                case BOOLEAN, LONG, FLOAT, DOUBLE, BYTES -> value;
                case INT -> ((Number) value).intValue();
                case TEXT -> utf8(value instanceof Enum<?> constant ? constant.name() : value.toString());
                case DECIMAL -> unscaled((BigDecimal) value);
                case DATE -> Math.toIntExact(((LocalDate) value).toEpochDay());
                case TIME -> micros(Instant.EPOCH.plusNanos(((LocalTime) value).toNanoOfDay()));
                case INSTANT -> micros((Instant) value);
                case DATE_TIME -> micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            };
        } catch (CharacterCodingException e) {
            throw new InputException(
                    "Cannot save " + place + ": it has half a surrogate pair, which UTF-8 cannot hold", e);
        } catch (ArithmeticException e) {
            throw new InputException(
                    "Cannot save " + value + " as " + place + ": "
                            + (this == DECIMAL
                                    ? "a decimal may have 20 digits before the point and 18 after it. Round it with setScale"
                                    : "a time must be in whole microseconds, within 290,000 years of now. Use truncatedTo(ChronoUnit.MICROS)"),
                    e);
        }
    }

    private static byte[] utf8(String text) throws CharacterCodingException {
        byte[] bytes = text.getBytes(UTF_8);
        if (indexOfQuestionMark(bytes) >= 0) {
            UTF_8.newEncoder().encode(CharBuffer.wrap(text));
        }
        return bytes;
    }

    /** The quick encoder puts one in the place of what it cannot encode. */
    private static int indexOfQuestionMark(byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == '?') {
                return i;
            }
        }
        return -1;
    }

    private static byte[] unscaled(BigDecimal number) {
        if (number.signum() != 0 && number.precision() - number.scale() > DECIMAL_DIGITS - DECIMAL_SCALE) {
            throw new ArithmeticException("too many digits");
        }
        return number.setScale(DECIMAL_SCALE).unscaledValue().toByteArray();
    }

    private static long micros(Instant time) {
        if (!time.truncatedTo(ChronoUnit.MICROS).equals(time)) {
            throw new ArithmeticException("finer than a microsecond");
        }
        return Math.addExact(Math.multiplyExact(time.getEpochSecond(), 1_000_000), time.getNano() / 1_000);
    }
}
