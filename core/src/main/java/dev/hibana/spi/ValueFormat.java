package dev.hibana.spi;

import java.io.IOException;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** How to encode a class that has a byte form of its own. Any thread may call it. */
public interface ValueFormat {
    byte[] toBytes(Object value) throws IOException;

    Object fromBytes(byte[] bytes, int offset, int length) throws IOException;

    /** Returns whether two values are the same key exactly when their bytes are equal. If not, {@code equals} decides. */
    boolean matchesByBytes();

    /** Found by {@link ServiceLoader}, and asked about classes that are neither the JDK's, nor records, nor enums. */
    interface Provider {
        /** Returns null for a class that the engine is to encode field by field. */
        @Nullable
        ValueFormat formatOf(Class<?> type);
    }
}
