package dev.hibana.engine.codec;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commonest collection, and the engine's own groups, which are streamed since they may be huge. */
final class ArrayListCodec extends Codec {
    ArrayListCodec() {
        super(ArrayList.class, Tags.ARRAY_LIST, Mutability.MUTABLE);
    }

    @Override
    void write(Object value, Encoder encoder, Output out) {
        Collection<?> elements = (Collection<?>) value;
        encoder.remember(value);
        out.writeCount(elements.size());
        int index = 0;
        try {
            for (Object element : elements) {
                encoder.writePart(element, out);
                index++;
            }
        } catch (EncodingException e) {
            throw e.within(step(index));
        }
    }

    @Override
    Object read(Decoder decoder, Input in) {
        int size = decoder.readPartCount(in);
        List<@Nullable Object> list = decoder.remember(new ArrayList<>(size));
        for (int i = 0; i < size; i++) {
            list.add(decoder.readPart(in));
        }
        return list;
    }

    @Override
    Object copy(Object value, Copying copying) {
        Collection<?> elements = (Collection<?>) value;
        List<@Nullable Object> list = copying.remember(value, new ArrayList<>(elements.size()));
        try {
            for (Object element : elements) {
                list.add(copying.copy(element));
            }
        } catch (EncodingException e) {
            throw e.within(step(list.size()));
        }
        return list;
    }

    @Override
    @Nullable
    Object[] parts(Object value) {
        return ((Collection<?>) value).toArray();
    }

    private static String step(int index) {
        return "List[" + index + "]";
    }
}
