package dev.hibana.engine.durable;

import dev.hibana.engine.io.FileStore;
import java.io.Closeable;
import java.io.IOException;

/** Holds on this machine's disks, where a file's lock lasts exactly as long as its process. */
record LockedHolds(FileStore store) implements Holds {
    @Override
    public Closeable take(String prefix) throws IOException {
        while (true) {
            String file = prefix + Storage.randomName();
            Closeable lock = store.claim(file);
            // A sweep can take a new file for a dead process's, in the moment before it is locked.
            if (lock != null) {
                if (store.status(file) != null) {
                    return () -> release(lock, file);
                }
                lock.close();
            }
        }
    }

    @Override
    public boolean removeIfDead(String file) throws IOException {
        Closeable lock = store.claim(file);
        if (lock != null) {
            release(lock, file);
        }
        return lock != null;
    }

    private void release(Closeable lock, String file) throws IOException {
        try (lock) {
            store.delete(file);
        }
    }
}
