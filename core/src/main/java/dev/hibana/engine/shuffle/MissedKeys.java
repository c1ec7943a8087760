package dev.hibana.engine.shuffle;

import java.util.HashSet;
import java.util.Set;

/**
 * Tells from a sample of the keys that a full table turns away whether it should grow. A large table misses the CPU's
 * cache, so it pays only if it will hold about all the keys, and they keep coming back.
 */
final class MissedKeys {
    private static final int ONE_IN = 128;

    /** Half of the grown table, as skewed input has many more keys to come. */
    private static final int MOST_SAMPLED = Capacity.GROWN_MAP_SIDE_KEYS / 2 / ONE_IN;

    private static final int ROWS_PER_KEY = 2;

    private final Set<Long> hashes = new HashSet<>();
    private long rows;

    void add(long hash) {
        if (hash % ONE_IN == 0 && areFew()) {
            hashes.add(hash);
            rows++;
        }
    }

    boolean areWorthHolding() {
        return areFew() && rows > (long) ROWS_PER_KEY * hashes.size();
    }

    void clear() {
        hashes.clear();
        rows = 0;
    }

    private boolean areFew() {
        return hashes.size() < MOST_SAMPLED;
    }
}
