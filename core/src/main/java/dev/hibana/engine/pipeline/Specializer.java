package dev.hibana.engine.pipeline;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives each chain of user functions its own copies of the small classes that call them.
 *
 * <p>The JIT profiles a call site once for all its callers. If every {@code map} in a program went through one class,
 * its call to the function would look unpredictable, nothing would be inlined, and every pair and box between two
 * functions would be allocated. A copy of the class, defined from the same bytes, has a profile of its own. Copies are
 * looked up by the classes of their constructor's arguments, or the values of enums and booleans, so the iterations of a
 * loop share compiled code.
 *
 * <p>A class that is made here has one constructor, and no lambda or inner class, as those would name the original.
 */
public final class Specializer {
    /** The JIT inlines no deeper, and a chain of thousands of operators should not make thousands of classes. */
    private static final int MAX_DEPTH = 12;

    private static final int MAX_COPIES = 4096;

    private final Map<List<Object>, Constructor<?>> constructors = new ConcurrentHashMap<>();
    private final Map<Class<?>, Integer> depths = new ConcurrentHashMap<>();

    /**
     * Calls the constructor of {@code template}, or of a copy that only its supertypes can refer to.
     *
     * @param hot whether enough rows are expected to pay for compiling a copy
     */
    public Object create(Class<?> template, boolean hot, @Nullable Object... arguments) {
        try {
            return constructorFor(template, hot, arguments).newInstance(arguments);
        } catch (ReflectiveOperationException | IOException e) {
            throw new IllegalStateException("Cannot make a " + template.getSimpleName(), e);
        }
    }

    private Constructor<?> constructorFor(Class<?> template, boolean hot, @Nullable Object[] arguments)
            throws IllegalAccessException, IOException {
        List<Object> key = new ArrayList<>();
        key.add(template);
        int depth = 1;
        for (int i = 0; hot && i < arguments.length; i++) {
            Object argument = arguments[i];
            Class<?> type = argument == null ? Void.class : argument.getClass();
            key.add(argument instanceof Enum<?> || argument instanceof Boolean ? argument : type);
            depth = Math.max(depth, depths.getOrDefault(type, 0) + 1);
        }
        Constructor<?> known = constructors.get(key);
        if (known != null) {
            return known;
        }
        if (hot && (depth > MAX_DEPTH || depths.size() >= MAX_COPIES)) {
            return constructorFor(template, false, arguments);
        }
        return define(template, key, hot, depth);
    }

    private synchronized Constructor<?> define(Class<?> template, List<Object> key, boolean copy, int depth)
            throws IllegalAccessException, IOException {
        Constructor<?> constructor = constructors.get(key);
        if (constructor == null) {
            Class<?> type = template;
            if (copy) {
                type = copyOf(type);
                depths.put(type, depth);
            }
            constructor = type.getDeclaredConstructors()[0];
            constructor.setAccessible(true);
            constructors.put(key, constructor);
        }
        return constructor;
    }

    private static Class<?> copyOf(Class<?> template) throws IllegalAccessException, IOException {
        String file = "/" + template.getName().replace('.', '/') + ".class";
        try (InputStream bytes = requireNonNull(template.getResourceAsStream(file), file)) {
            return MethodHandles.privateLookupIn(template, MethodHandles.lookup())
                    .defineHiddenClass(bytes.readAllBytes(), true)
                    .lookupClass();
        }
    }
}
