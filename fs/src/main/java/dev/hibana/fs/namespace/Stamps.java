package dev.hibana.fs.namespace;

import dev.hibana.fs.protocol.FileInfo;

/** The ids and versions of files, folders and writes. They follow the clock as far as it goes forward. */
final class Stamps {
    long last;
    long nowMillis;

    long next() {
        last = Math.max(last + 1, nowMillis << FileInfo.COUNTER_BITS);
        return last;
    }
}
