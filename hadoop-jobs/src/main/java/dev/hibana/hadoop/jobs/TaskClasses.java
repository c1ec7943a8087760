package dev.hibana.hadoop.jobs;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.util.ReflectionUtils;

/** One task's copies of a job's own classes, whose static fields then start afresh, as in a JVM of its own. */
final class TaskClasses extends ClassLoader implements AutoCloseable {
    private final Set<String> ownPackages;

    /** @param ownPackages as {@link SharedStatics#firstPackagesOf} gives them */
    TaskClasses(ClassLoader shared, Set<String> ownPackages) {
        super(shared);
        this.ownPackages = ownPackages;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        String path = name.replace('.', '/');
        if (!ownPackages.contains(SharedStatics.firstPackagesOf(path))) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        try (InputStream in = getParent().getResourceAsStream(path + ".class")) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] code = in.readAllBytes();
            return defineClass(name, code, 0, code.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    /** Hadoop would otherwise keep every task's classes for good, with all that their static fields hold. */
    @Override
    public void close() {
        forgetIn(ReflectionUtils.class, "CONSTRUCTOR_CACHE");
        forgetIn(WritableComparator.class, "comparators");
    }

    private void forgetIn(Class<?> owner, String mapByClass) {
        try {
            Field field = owner.getDeclaredField(mapByClass);
            field.setAccessible(true);
            ((Map<?, ?>) field.get(null)).keySet().removeIf(type -> ((Class<?>) type).getClassLoader() == this);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
