package dev.hibana.hadoop.format;

import dev.hibana.spi.ValueFormat;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/** Has the engine encode Writables as they write themselves. It is asked about most classes, so it loads little. */
public final class WritableFormats implements ValueFormat.Provider {
    @Override
    public @Nullable ValueFormat formatOf(Class<?> type) {
        return Writable.class.isAssignableFrom(type) ? WritableFormat.of(type) : null;
    }
}
