package dev.hibana.engine.durable;

import dev.hibana.engine.codec.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The code of the classes that a run's values have had. An object file names its rows' classes only as it is read, so
 * its fingerprint goes by those that the earlier attempts met.
 */
final class RowClasses {
    private final Types types;
    private final CodeDigests code;
    private final Map<String, Set<String>> earlierDigests;
    private int journaled;

    RowClasses(Types types, CodeDigests code, Map<String, Set<String>> earlierDigests) {
        this.types = types;
        this.code = code;
        this.earlierDigests = earlierDigests;
    }

    /** Entries for the classes that have been met since the last call. */
    synchronized List<Entry> takeNew() {
        List<Entry> entries = new ArrayList<>();
        for (List<String> names = types.names(); journaled < names.size(); journaled++) {
            entries.add(new Entry.RowClass(names.get(journaled), digestOf(names.get(journaled))));
        }
        return entries;
    }

    /** The present digests of the classes that have had another one in some attempt. */
    Map<String, String> changed() {
        Map<String, String> changed = new TreeMap<>();
        earlierDigests.forEach((name, before) -> {
            String now = digestOf(name);
            if (!before.equals(Set.of(now))) {
                changed.put(name, now);
            }
        });
        return changed;
    }

    private String digestOf(String name) {
        return code.of(List.of(types.load(name)));
    }
}
