package dev.hibana.engine.operators;

import dev.hibana.engine.lineage.Operator;
import dev.hibana.engine.lineage.Step;
import dev.hibana.engine.pipeline.Cursor;
import dev.hibana.engine.pipeline.Sink;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Writes a whole partition somewhere, and gives one row that says where. */
interface Write<T> extends Operator<T> {
    T write(Step step) throws IOException;

    @Override
    default Cursor open(Step step, Sink<T> out) {
        return () -> {
            try {
                out.accept(write(step));
                return false;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    @Override
    default long workingSet() {
        return 2 << 20;
    }
}
