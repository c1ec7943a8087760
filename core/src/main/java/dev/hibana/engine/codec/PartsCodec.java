package dev.hibana.engine.codec;

import org.jspecify.annotations.Nullable;

/** A codec for values that are built in one go from their finished parts. */
abstract class PartsCodec extends Codec {
    PartsCodec(Class<?> type, int tag, Mutability mutability) {
        super(type, tag, mutability);
    }

    /** A new array each time, which the caller may change. */
    @Override
    abstract @Nullable Object[] parts(Object value);

    abstract Object build(@Nullable Object[] parts);

    /** Names a part for the path in an error message. */
    abstract String step(Object value, @Nullable Object[] parts, int index);

    /** The parts in the order in which they are encoded. */
    @Nullable
    Object[] partsToWrite(Object value) {
        return parts(value);
    }

    @Override
    void write(Object value, Encoder encoder, Output out) {
        @Nullable Object[] parts = partsToWrite(value);
        out.writeCount(parts.length);
        for (int i = 0; i < parts.length; i++) {
            try {
                encoder.writePart(parts[i], out);
            } catch (EncodingException e) {
                throw e.within(step(value, parts, i));
            }
        }
        if (hasIdentity()) {
            encoder.remember(value);
        }
    }

    @Override
    Object read(Decoder decoder, Input in) {
        Object value = build(decoder.readParts(decoder.readPartCount(in), in));
        return hasIdentity() ? decoder.remember(value) : value;
    }

    @Override
    Object copy(Object value, Copying copying) {
        @Nullable Object[] parts = parts(value);
        boolean changed = false;
        for (int i = 0; i < parts.length; i++) {
            try {
                Object copy = copying.copy(parts[i]);
                changed |= copy != parts[i];
                parts[i] = copy;
            } catch (EncodingException e) {
                throw e.within(step(value, parts, i));
            }
        }
        if (hasIdentity()) {
            return copying.remember(value, build(parts));
        }
        return changed ? build(parts) : value;
    }
}
