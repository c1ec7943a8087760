package dev.hibana.benchmarks.soak;

import java.util.SplittableRandom;

/** Data that can be made again from a seed, wherever it is needed. */
final class Noise {
    private Noise() {}

    static long at(long seed, long position) {
        return new SplittableRandom(seed + position).nextLong();
    }

    static int below(int bound, long seed, long position) {
        return Math.floorMod(at(seed, position), bound);
    }

    static byte[] bytes(long seed, long from, int count) {
        byte[] bytes = new byte[count];
        long word = at(seed, from / Long.BYTES);
        for (int i = 0; i < count; i++) {
            int within = (int) ((from + i) % Long.BYTES);
            word = within == 0 ? at(seed, (from + i) / Long.BYTES) : word;
            bytes[i] = (byte) (word >>> (within * Byte.SIZE));
        }
        return bytes;
    }
}
