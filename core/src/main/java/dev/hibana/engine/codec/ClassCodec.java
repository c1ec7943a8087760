package dev.hibana.engine.codec;

/** {@code Class} objects, by name. */
final class ClassCodec extends ConstantCodec {
    ClassCodec() {
        super(Class.class, Tags.CLASS, Mutability.OF_PARTS);
    }

    @Override
    void write(Object value, Encoder encoder, Output out) {
        Class<?> named = requireName(value);
        encoder.types().note(named);
        Strings.write(named.getName(), out);
    }

    @Override
    Object read(Decoder decoder, Input in) {
        String name = Strings.read(in);
        for (Primitive primitive : Primitive.values()) {
            if (primitive.type.getName().equals(name)) {
                return primitive.type;
            }
        }
        return name.equals("void") ? void.class : decoder.types().load(name);
    }

    @Override
    Object copy(Object value, Copying copying) {
        return requireName(value);
    }

    @Override
    String nameOf(Object value) {
        return ((Class<?>) value).getName();
    }

    private static Class<?> requireName(Object value) {
        Class<?> named = (Class<?>) value;
        if (named.isHidden()) {
            throw new EncodingException(
                    "Cannot encode the class " + named.getName() + ": no other JVM can find it by name",
                    "Use a named class.");
        }
        return named;
    }
}
