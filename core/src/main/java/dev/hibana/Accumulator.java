package dev.hibana;

import org.jspecify.annotations.Nullable;

/**
 * A total that tasks add to and the driver reads. A function must capture it, not find it in a static field or a row.
 *
 * <p>Each partition of each operator contributes once, however often it is computed. The function of an action
 * contributes once per call. Contributions are merged in a fixed order, so a floating sum repeats exactly.
 */
public interface Accumulator<T extends @Nullable Object> {
    String name();

    void add(T amount);

    /**
     * Returns the total of the tasks that have finished.
     *
     * @throws IllegalStateException inside a task
     */
    T value();
}
