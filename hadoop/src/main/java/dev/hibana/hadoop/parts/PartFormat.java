package dev.hibana.hadoop.parts;

import java.io.Closeable;
import java.io.IOException;

/** A way to write a partition as files. It is a plain record, as it travels to the tasks. */
public interface PartFormat {
    Writer open(PartFiles files) throws IOException;

    /** Returns a value that holds all that the files follow from, by which a resumed run knows a finished save. */
    default Object identity() {
        return this;
    }

    /** Writes one attempt at a partition. Closing it completes its files. */
    interface Writer extends Closeable {
        void write(Object row) throws IOException;
    }
}
