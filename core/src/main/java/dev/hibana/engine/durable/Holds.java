package dev.hibana.engine.durable;

import java.io.Closeable;
import java.io.IOException;

/** A way for a process to say, with files, that it still needs something, and for others to see if it has died. */
interface Holds {
    /** Makes files whose paths start with the prefix, and keeps them alive until the result is closed. */
    Closeable take(String prefix) throws IOException;

    /** Removes a hold's file if its process has died, and says whether it did. */
    boolean removeIfDead(String file) throws IOException;
}
