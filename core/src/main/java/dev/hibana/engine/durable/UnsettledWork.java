package dev.hibana.engine.durable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What an attempt did while a checkpoint was still to be written. If it never was, the next attempt computes its rows
 * again with nothing to compare them with, and so must not mix them with that work.
 */
final class UnsettledWork {
    private UnsettledWork() {}

    /** Returns the journal without it. An output stays known as the run's own. */
    static List<Entry> dropFrom(List<Entry> journal) {
        List<Entry> sound = new ArrayList<>();
        Map<Integer, Integer> pendingSince = new HashMap<>();
        for (Entry entry : journal) {
            if (entry instanceof Entry.Pending pending) {
                pendingSince.put(pending.dataset(), sound.size());
            } else if (entry instanceof Entry.Settled settled) {
                pendingSince.remove(settled.dataset());
            } else if (entry instanceof Entry.Began) {
                endAttempt(sound, pendingSince);
            }
            sound.add(entry);
        }
        endAttempt(sound, pendingSince);
        return sound;
    }

    private static void endAttempt(List<Entry> entries, Map<Integer, Integer> pendingSince) {
        if (!pendingSince.isEmpty()) {
            List<Entry> doubtful = entries.subList(Collections.min(pendingSince.values()), entries.size());
            doubtful.removeIf(entry -> entry instanceof Entry.Result || entry instanceof Entry.Shuffled);
            doubtful.replaceAll(entry -> entry instanceof Entry.Finished output
                    ? new Entry.Finished("", output.target(), output.stamp())
                    : entry);
            pendingSince.clear();
        }
    }
}
