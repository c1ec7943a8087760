package dev.hibana.engine.codec;

/**
 * Reads the values of one class, faster than a {@link Decoder} that must be ready for any. A loop that meets only one
 * kind of reader has it inlined, and a record that goes no further than that loop is then never allocated.
 */
public abstract class ClassReader {
    private final int tag;

    ClassReader(int tag) {
        this.tag = tag;
    }

    /** Whether the next value is of this reader's class. */
    public final boolean reads(Input in) {
        return Words.getInt(in.array, in.position) == tag;
    }

    /** As {@link Decoder#read}, for a value that it {@link #reads}. */
    public abstract Object next(Decoder decoder, Input in);
}
