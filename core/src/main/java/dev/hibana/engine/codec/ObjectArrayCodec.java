package dev.hibana.engine.codec;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

final class ObjectArrayCodec extends Codec {
    ObjectArrayCodec(Class<?> type) {
        super(type, Mutability.MUTABLE);
    }

    @Override
    void write(Object value, Encoder encoder, Output out) {
        @Nullable Object[] elements = (Object[]) value;
        encoder.remember(value);
        out.writeCount(elements.length);
        for (int i = 0; i < elements.length; i++) {
            try {
                encoder.writePart(elements[i], out);
            } catch (EncodingException e) {
                throw e.within(step(i));
            }
        }
    }

    @Override
    Object read(Decoder decoder, Input in) {
        @Nullable Object[] elements = decoder.remember(create(decoder.readPartCount(in)));
        for (int i = 0; i < elements.length; i++) {
            elements[i] = decoder.readPart(in);
        }
        return elements;
    }

    @Override
    Object copy(Object value, Copying copying) {
        @Nullable Object[] elements = (Object[]) value;
        @Nullable Object[] copies = copying.remember(value, create(elements.length));
        for (int i = 0; i < elements.length; i++) {
            try {
                copies[i] = copying.copy(elements[i]);
            } catch (EncodingException e) {
                throw e.within(step(i));
            }
        }
        return copies;
    }

    @Override
    @Nullable
    Object[] parts(Object value) {
        return (Object[]) value;
    }

    @Override
    boolean isPlain() {
        return true;
    }

    @Override
    long shallowSize(Object value) {
        return HeapSize.ofArray(((Object[]) value).length, HeapSize.REFERENCE);
    }

    private @Nullable Object[] create(int length) {
        return (Object[]) Array.newInstance(type.getComponentType(), length);
    }

    private String step(int index) {
        return EncodingException.shortName(type.getComponentType()) + "[" + index + "]";
    }
}
