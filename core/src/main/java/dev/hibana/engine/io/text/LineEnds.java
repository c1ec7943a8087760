package dev.hibana.engine.io.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds where a line ends, a word or two at a time. */
final class LineEnds {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long HIGH_BITS = EACH_BYTE << 7;

    /** Flipping these bits turns LF and CR into numbers below {@link #BREAK_BOUND}, but not a tab. */
    private static final int FLIPPED = 0x0E;

    private static final int BREAK_BOUND = 5;

    private LineEnds() {}

    /** The first byte that is not ASCII, or is a line break or one of three rare control characters; else the limit. */
    static int endOfPlainText(byte[] bytes, int from, int limit) {
        int at = from;
        for (; at <= limit - 2 * Long.BYTES; at += 2 * Long.BYTES) {
            long first = notPlain((long) WORDS.get(bytes, at));
            long second = notPlain((long) WORDS.get(bytes, at + Long.BYTES));
            if ((first | second) != 0) {
                int bits = Long.numberOfTrailingZeros(first);
                return at + ((bits + (Long.numberOfTrailingZeros(second) & -(bits >>> 6))) >>> 3);
            }
        }
        while (at < limit && (bytes[at] ^ FLIPPED) >= BREAK_BOUND) {
            at++;
        }
        return at;
    }

    /** The first LF or CR; else the limit. */
    static int nextBreak(byte[] bytes, int from, int limit) {
        int at = from;
        while (at <= limit - Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            long found = belowBound(word) & ~word & HIGH_BITS;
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

    private static long notPlain(long word) {
        return (belowBound(word) | word) & HIGH_BITS;
    }

    /** Among ASCII bytes, sets the high bit of a possible break. A borrow spoils only the bytes after the first. */
    private static long belowBound(long word) {
        return (word ^ (FLIPPED * EACH_BYTE)) - BREAK_BOUND * EACH_BYTE;
    }
}
