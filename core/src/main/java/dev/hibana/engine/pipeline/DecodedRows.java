package dev.hibana.engine.pipeline;

import static dev.hibana.engine.pipeline.Casts.unchecked;

import dev.hibana.Pair;
import dev.hibana.engine.codec.ClassReader;
import dev.hibana.engine.codec.Decoder;
import dev.hibana.engine.codec.Input;

/**
 * Decodes rows into a sink; a template for the {@link Specializer}. Each kind of row has a call to the sink of its own,
 * so that the JIT sees where a record or a pair comes from, and need not allocate one that goes no further.
 */
public final class DecodedRows implements Cursor {
    /** Encoded rows, some at a time. */
    public interface Chunks {
        /** Points the input at the next chunk and returns where that ends, which is zero after the last. */
        int next(Input in);
    }

    private final Chunks chunks;
    private final Decoder decoder;
    private final int rowsPerAdvance;
    private final Sink<Object> out;
    private final Input input = new Input();
    private int chunkEnd;

    DecodedRows(Chunks chunks, Decoder decoder, int rowsPerAdvance, Sink<Object> out) {
        this.chunks = chunks;
        this.decoder = decoder;
        this.rowsPerAdvance = rowsPerAdvance;
        this.out = out;
    }

    @Override
    public boolean advance() {
        Input in = input;
        if (in.position() >= chunkEnd) {
            chunkEnd = chunks.next(in);
            if (chunkEnd == 0) {
                return false;
            }
        }
        int end = chunkEnd;
        ClassReader reader = decoder.readerOfNext(in);
        int left = rowsPerAdvance;
        for (; reader != null && left > 0 && in.position() < end && reader.reads(in); left--) {
            out.accept(reader.next(decoder, in));
        }
        for (; left > 0 && in.position() < end; left--) {
            if (decoder.entersPair(in)) {
                pushPair(in);
            } else {
                out.accept(unchecked(decoder.read(in)));
            }
        }
        return true;
    }

    private void pushPair(Input in) {
        Object key = unchecked(decoder.read(in));
        ClassReader reader = decoder.readerOfNext(in);
        if (reader != null) {
            out.accept(new Pair<>(key, reader.next(decoder, in)));
        } else {
            out.accept(new Pair<Object, Object>(key, unchecked(decoder.read(in))));
        }
    }
}
