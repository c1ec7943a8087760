package dev.hibana.fs.namespace;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Chunks by id, with linear probing: about 8 bytes a chunk, where a hash map with boxed keys takes 60. */
public final class ChunkTable {
    private @Nullable Chunk[] slots = new Chunk[16];
    private int size;

    public @Nullable Chunk get(long id) {
        return slots[slotOf(id)];
    }

    /** The action must not add or remove chunks. */
    public void forEach(Consumer<Chunk> action) {
        for (Chunk chunk : slots) {
            if (chunk != null) {
                action.accept(chunk);
            }
        }
    }

    /** Returns neighbouring chunks from a random place in the table. */
    public List<Chunk> sample(int count, RandomGenerator random) {
        List<Chunk> sample = new ArrayList<>();
        for (int slot = random.nextInt(slots.length); sample.size() < Math.min(count, size); slot = next(slot)) {
            Chunk chunk = slots[slot];
            if (chunk != null) {
                sample.add(chunk);
            }
        }
        return sample;
    }

    void add(Chunk chunk) {
        if (++size > slots.length / 4 * 3) {
            @Nullable Chunk[] old = slots;
            slots = new Chunk[old.length * 2];
            for (Chunk moved : old) {
                if (moved != null) {
                    slots[slotOf(moved.id())] = moved;
                }
            }
        }
        slots[slotOf(chunk.id())] = chunk;
    }

    void remove(Chunk chunk) {
        int hole = slotOf(chunk.id());
        slots[hole] = null;
        size--;
        // Whatever probed past the hole is put in again, so that there is no need for tombstones.
        for (int slot = next(hole); slots[slot] != null; slot = next(slot)) {
            Chunk moved = requireNonNull(slots[slot]);
            slots[slot] = null;
            slots[slotOf(moved.id())] = moved;
        }
    }

    private int slotOf(long id) {
        int slot = (int) ((id * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(slots.length - 1L));
        for (Chunk chunk = slots[slot]; chunk != null && chunk.id() != id; chunk = slots[slot]) {
            slot = next(slot);
        }
        return slot;
    }

    private int next(int slot) {
        return (slot + 1) & (slots.length - 1);
    }
}
