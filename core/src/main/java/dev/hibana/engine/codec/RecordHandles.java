package dev.hibana.engine.codec;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;

/** Writes and reads the records of one class through composed method handles, with no boxing and no loop. */
abstract class RecordHandles extends ClassReader {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final MethodType WRITE =
            MethodType.methodType(void.class, Object.class, Encoder.class, Output.class);
    private static final MethodType READ = MethodType.methodType(Object.class, Decoder.class, Input.class);

    RecordHandles(Class<?> type) {
        super(Tags.fingerprint(type.getName()));
    }

    abstract void write(Object value, Encoder encoder, Output out);

    abstract Object read(Decoder decoder, Input in);

    static RecordHandles of(Constructor<?> constructor, List<Component> components) {
        List<Object> constants =
                List.of(constructor.getDeclaringClass(), writer(components), reader(constructor, components));
        try (InputStream template = RecordHandles.class.getResourceAsStream("BoundRecordHandles.class")) {
            Class<?> bound = LOOKUP.defineHiddenClassWithClassData(template.readAllBytes(), constants, true)
                    .lookupClass();
            return (RecordHandles) bound.getDeclaredConstructor().newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    /** Of the type {@code (Object, Encoder, Output) void}. */
    private static MethodHandle writer(List<Component> components) {
        try {
            List<MethodHandle> steps = new ArrayList<>();
            for (Component component : components) {
                MethodHandle write = component.primitive() == null
                        ? bound(component, "write", WRITE)
                        : MethodHandles.dropArguments(component.primitive().writer(), 1, Encoder.class);
                steps.add(MethodHandles.filterArguments(
                        write, 0, getter(component, write.type().parameterType(0))));
            }
            return steps.isEmpty() ? MethodHandles.empty(WRITE) : inTurn(steps);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    /** Of the type {@code (Decoder, Input) Object}. */
    private static MethodHandle reader(Constructor<?> constructor, List<Component> components) {
        try {
            MethodHandle build = LOOKUP.unreflectConstructor(constructor);
            build = build.asType(build.type().erase());
            if (!components.isEmpty()) {
                build = MethodHandles.foldArguments(checker(build.type(), components), build);
            }
            MethodHandle read = MethodHandles.dropArguments(build, components.size(), Decoder.class, Input.class);
            // The outermost fold runs first, so the first component is folded last.
            for (int i = components.size() - 1; i >= 0; i--) {
                Component component = components.get(i);
                MethodHandle part = component.primitive() == null
                        ? bound(component, "read", READ)
                        : MethodHandles.dropArguments(component.primitive().reader(), 0, Decoder.class);
                read = MethodHandles.foldArguments(read, i, part);
            }
            return read;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    /** Takes a new record and the arguments it was built from, and returns it if it holds them. */
    private static MethodHandle checker(MethodType build, List<Component> components)
            throws ReflectiveOperationException {
        MethodType checks = build.insertParameterTypes(0, Object.class).changeReturnType(void.class);
        List<MethodHandle> steps = new ArrayList<>();
        for (int i = 0; i < components.size(); i++) {
            Class<?> type = build.parameterType(i);
            Class<?> wide =
                    type == float.class || type == double.class ? double.class : type.isPrimitive() ? long.class : type;
            MethodHandle check = bound(components.get(i), "requireKept", MethodType.methodType(void.class, wide, wide));
            check = MethodHandles.explicitCastArguments(check, MethodType.methodType(void.class, type, type));
            check = MethodHandles.filterArguments(check, 0, getter(components.get(i), type));
            steps.add(MethodHandles.permuteArguments(check, checks, 0, i + 1));
        }
        MethodHandle result =
                MethodHandles.dropArguments(MethodHandles.identity(Object.class), 1, build.parameterList());
        return MethodHandles.foldArguments(result, inTurn(steps));
    }

    /** Halving keeps the nest of handles shallow. */
    private static MethodHandle inTurn(List<MethodHandle> steps) {
        if (steps.size() == 1) {
            return steps.get(0);
        }
        int half = steps.size() / 2;
        return MethodHandles.foldArguments(inTurn(steps.subList(half, steps.size())), inTurn(steps.subList(0, half)));
    }

    private static MethodHandle getter(Component component, Class<?> result) throws IllegalAccessException {
        return LOOKUP.unreflectGetter(component.slot().field).asType(MethodType.methodType(result, Object.class));
    }

    private static MethodHandle bound(Component component, String name, MethodType type)
            throws ReflectiveOperationException {
        return LOOKUP.findVirtual(Component.class, name, type).bindTo(component);
    }
}
