package dev.hibana.engine.io;

import dev.hibana.SaveOptions;

/** Carries out one save. A resumed run may skip it, or let it replace what an earlier attempt wrote. */
public interface Saver {
    /** Must {@linkplain PendingFiles#announceTo announce} its files to the witness. */
    void save(SaveOptions options, PendingFiles.Witness witness);
}
