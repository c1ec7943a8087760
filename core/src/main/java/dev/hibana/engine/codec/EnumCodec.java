package dev.hibana.engine.codec;

import java.util.StringJoiner;

/** Enum constants by ordinal. Stored data is guarded by the layout, which lists their names. */
final class EnumCodec extends ConstantCodec {
    private final Object[] constants;

    EnumCodec(Class<?> type) {
        super(type, Tags.fingerprint(type.getName()), Mutability.NONE);
        constants = type.getEnumConstants();
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // See above.
    void write(Object value, Encoder encoder, Output out) {
        out.writeCount(((Enum<?>) value).ordinal());
    }

    @Override
    Object read(Decoder decoder, Input in) {
        int ordinal = in.readCount();
        if (ordinal < 0 || ordinal >= constants.length) {
            throw EncodingException.damaged("constant number " + ordinal + " of " + type.getName());
        }
        return constants[ordinal];
    }

    @Override
    Object copy(Object value, Copying copying) {
        return value;
    }

    @Override
    String nameOf(Object value) {
        return ((Enum<?>) value).name();
    }

    @Override
    String layout() {
        StringJoiner names = new StringJoiner(", ", " {", "}");
        for (Object constant : constants) {
            names.add(nameOf(constant));
        }
        return names.toString();
    }
}
