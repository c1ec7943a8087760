package dev.hibana.engine.io.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds where a line ends, eight bytes at a time. */
final class LineEnds {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long HIGH_BITS = EACH_BYTE << 7;

    // Added to an ASCII byte, these set its high bit if it is at least LF, and if it is above CR.
    private static final long FROM_FEED = (0x80 - '\n') * EACH_BYTE;
    private static final long PAST_RETURN = (0x7F - '\r') * EACH_BYTE;

    private LineEnds() {}

    /** The first byte that is not ASCII, or lies from LF to CR; else the limit. */
    static int endOfPlainText(byte[] bytes, int from, int limit) {
        int at = from;
        for (; at <= limit - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            // A carry spoils only the bytes after one that is not ASCII, and that one is found first.
            long found = (inBreakRange(word) | word) & HIGH_BITS;
            if (found != 0) {
                return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (at < limit && bytes[at] >= 0 && (bytes[at] < '\n' || bytes[at] > '\r')) {
            at++;
        }
        return at;
    }

    /** The first LF or CR; else the limit. */
    static int nextBreak(byte[] bytes, int from, int limit) {
        int at = from;
        while (at <= limit - Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            long found = inBreakRange(word & ~HIGH_BITS) & ~word & HIGH_BITS;
            at += Long.numberOfTrailingZeros(found) / Byte.SIZE;
            if (found != 0) {
                if (isBreak(bytes[at])) {
                    return at;
                }
                at++;
            }
        }
        while (at < limit && !isBreak(bytes[at])) {
            at++;
        }
        return at;
    }

    static boolean isBreak(byte b) {
        return b == '\n' || b == '\r';
    }

    private static long inBreakRange(long word) {
        return (word + FROM_FEED) & ~(word + PAST_RETURN);
    }
}
