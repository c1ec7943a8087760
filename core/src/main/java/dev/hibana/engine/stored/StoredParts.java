package dev.hibana.engine.stored;

import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.PathNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Where a stored dataset's partitions are: all that a task needs to read one. */
public record StoredParts(String folder, List<Part> parts) {
    public long bytes() {
        return parts.stream().mapToLong(Part::bytes).sum();
    }

    public long rows() {
        return parts.stream().mapToLong(Part::rows).sum();
    }

    public boolean hasSameRowsAs(StoredParts other) {
        return parts.size() == other.parts.size()
                && IntStream.range(0, parts.size()).allMatch(i -> parts.get(i).hasSameRowsAs(other.parts.get(i)));
    }

    /** For each partition, the machines that hold it. */
    public List<List<String>> hosts(FileStore store) throws IOException {
        List<List<String>> hosts = new ArrayList<>();
        for (Part part : parts) {
            hosts.add(part.file().isEmpty() ? List.of() : List.copyOf(store.hosts(pathOf(part), 0, part.bytes())));
        }
        return List.copyOf(hosts);
    }

    String pathOf(Part part) {
        return PathNames.child(folder, part.file());
    }
}
