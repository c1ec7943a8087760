package dev.hibana.engine.shuffle;

import dev.hibana.engine.codec.Keys;
import org.jspecify.annotations.Nullable;

/**
 * Looks up the keys of a scanner's rows, having first pulled their entries into the CPU's cache.
 *
 * <p>A lookup is a chain of loads that each may miss: the slot, the key, and what the caller keeps for it. One row at a
 * time, those misses come one after another. Here each kind of load is done for a batch of rows in a loop of its own,
 * where the misses overlap. What the loops find is only a hint, which is checked when its row's turn comes.
 */
final class Lookahead {
    private static final int BATCH_ROWS = 256;

    /** A table this small stays in the cache by itself. */
    static final int FEW_KEYS = 512;

    private static final long[] NO_COLUMN = {};

    private final KeyTable keys;
    private final long[] lows = new long[BATCH_ROWS];
    private final long[] highs = new long[BATCH_ROWS];
    private final long[] hashes = new long[BATCH_ROWS];
    private final int[] hints = new int[BATCH_ROWS];
    private int count;
    private int index;
    private int changesSeen;

    /** Takes what the early loads read, or the JIT would drop them. */
    @SuppressWarnings("unused")
    private long loaded;

    Lookahead(KeyTable keys) {
        this.keys = keys;
    }

    int numberOf(RowScanner row, boolean add) {
        return numberOf(row, add, NO_COLUMN, null);
    }

    /**
     * As {@link KeyTable#numberOf}. It must be called for each of the scanner's rows in turn.
     *
     * @param column what the caller will read next, by key number
     * @param pointee what it will read after that, at the position in the column's upper half
     */
    int numberOf(RowScanner row, boolean add, long[] column, byte @Nullable [] pointee) {
        if (index == count) {
            if (keys.size() <= FEW_KEYS || row.keyAt - row.start != RowFormat.HEADER_BYTES) {
                return keys.numberOf(row, add);
            }
            lookAhead(row, column, pointee);
        }
        int at = index++;
        int hint = hints[at];
        if (hint != KeyTable.ABSENT) {
            if (keys.isInlineKey(hint, lows[at], highs[at])) {
                return hint;
            }
        } else if (!add && changesSeen == keys.changes()) {
            keys.lastHash(hashes[at]);
            return KeyTable.ABSENT;
        }
        return keys.numberOf(row, add, hashes[at]);
    }

    /** Lets the caller leave out some rows. */
    void forget() {
        index = count;
    }

    private void lookAhead(RowScanner current, long[] column, byte @Nullable [] pointee) {
        index = 0;
        changesSeen = keys.changes();
        count = hashRows(current.array, current.start, current.limit());
        loaded += keys.loadSlots(hashes, count);
        for (int i = 0; i < count; i++) {
            hints[i] = keys.likelyNumber(hashes[i], lows[i] != 0);
        }
        loaded += keys.loadKeys(hints, count);
        long sum = 0;
        for (int i = 0; column.length >= keys.size() && i < count; i++) {
            sum += column[Math.max(hints[i], 0)];
        }
        for (int i = 0; pointee != null && i < count; i++) {
            sum += pointee[(int) (column[Math.max(hints[i], 0)] >>> 32)];
        }
        loaded += sum;
    }

    /**
     * Returns how many rows it hashed. It stops at one in the long form, which gains little from this. No key starts
     * with a zero byte, so a low word of zero marks one that is not inline.
     */
    private int hashRows(byte[] array, int from, int limit) {
        int rows = 0;
        for (int start = from; rows < BATCH_ROWS && start + RowFormat.HEADER_BYTES < limit; rows++) {
            int length = array[start] & 0xFF;
            int keyAt = start + RowFormat.HEADER_BYTES;
            start = keyAt + length + (array[start + 1] & 0xFF);
            if (length == RowFormat.LONG_FORM || start > limit) {
                break;
            }
            if (KeyTable.isInline(array, keyAt, length)) {
                long low = KeyTable.lowWord(array, keyAt, length);
                long high = KeyTable.highWord(array, keyAt, length);
                lows[rows] = low;
                highs[rows] = high;
                hashes[rows] = Keys.hashShort(low, high);
            } else {
                lows[rows] = 0;
                hashes[rows] = Keys.hash(array, keyAt, length);
            }
        }
        return rows;
    }
}
