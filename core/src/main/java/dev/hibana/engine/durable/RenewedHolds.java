package dev.hibana.engine.durable;

import dev.hibana.engine.io.FileStore;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Holds on a remote store, which cannot tell a paused process from a dead one. A hold is an empty file with the time in
 * its name, and is renewed by making another, so the store needs no locks, renames or file times.
 */
final class RenewedHolds implements Holds {
    static final Duration RENEWAL = Duration.ofMinutes(10);

    /** Outlasts a laptop's night and any likely skew between clocks. Waiting costs only the space of what crashed. */
    static final Duration GRACE = Duration.ofDays(1);

    private static final Pattern TIME = Pattern.compile("-(\\d{1,18})$");

    private final FileStore store;
    private final InstantSource clock;
    private final Duration renewal;
    private final Background background;

    RenewedHolds(FileStore store, InstantSource clock, Duration renewal, Background background) {
        this.store = store;
        this.clock = clock;
        this.renewal = renewal;
        this.background = background;
    }

    @Override
    public Closeable take(String prefix) throws IOException {
        Hold hold = new Hold(prefix);
        hold.addFile();
        background.runLater(renewal.toMillis(), hold::renew);
        return hold;
    }

    @Override
    public boolean removeIfDead(String file) throws IOException {
        Matcher time = TIME.matcher(file);
        boolean dead = time.find() && clock.millis() - Long.parseLong(time.group(1)) > GRACE.toMillis();
        if (dead) {
            store.delete(file);
        }
        return dead;
    }

    private final class Hold implements Closeable {
        private final String prefix;
        private final Deque<String> files = new ArrayDeque<>();

        Hold(String prefix) {
            this.prefix = prefix;
        }

        synchronized void addFile() throws IOException {
            String file = prefix + Storage.randomName() + "-" + clock.millis();
            store.create(file).close();
            files.add(file);
        }

        synchronized void renew() {
            if (files.isEmpty()) {
                return;
            }
            background.runLater(renewal.toMillis(), this::renew);
            Background.tidy("renew " + files.getLast(), () -> {
                addFile();
                // Two stay, as a listing is not one step: it could miss both a file that came and one that went.
                keepNewest(2);
            });
        }

        @Override
        public synchronized void close() throws IOException {
            try {
                keepNewest(0);
            } finally {
                files.clear();
            }
        }

        private void keepNewest(int count) throws IOException {
            while (files.size() > count) {
                store.delete(files.remove());
            }
        }
    }
}
