package dev.hibana.fs.namespace;

import dev.hibana.fs.protocol.Change;
import dev.hibana.fs.protocol.NodeMessage;
import dev.hibana.fs.protocol.Outcome;
import dev.hibana.fs.protocol.Reply;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that survives a master. The same entries in the same order always give the same state. */
public final class Namespace {
    final Stamps stamps = new Stamps();
    final Contents contents = new Contents(stamps);
    final Tree tree = new Tree(stamps, contents);
    final Map<Long, Answers> clients = new TreeMap<>();
    final Set<String> expectedNodes = new TreeSet<>();
    final Set<String> retiredNodes = new TreeSet<>();
    long cluster = NodeMessage.NO_CLUSTER;

    public Outcome apply(Entry entry, ChunkListener listener) {
        stamps.nowMillis = entry.timeMillis();
        contents.listener = listener;
        if (entry.client() == Entry.MASTER) {
            return attempt(entry.change());
        }
        return clients.computeIfAbsent(entry.client(), unused -> new Answers())
                .once(entry, () -> attempt(entry.change()));
    }

    public long cluster() {
        return cluster;
    }

    public @Nullable Inode find(String path) {
        return tree.root.find(path);
    }

    public ChunkTable chunks() {
        return contents.chunks;
    }

    /** Returns whether a chunk was made by this log, even if it has been freed since. No other is known to be garbage. */
    public boolean hasIssued(long chunk) {
        return contents.chunkIds.hasIssued(chunk);
    }

    /** What the latest {@link Change.StartTerm} gave. */
    public long chunkIdsFrom() {
        return contents.chunkIds.currentRun;
    }

    public Set<Long> writes() {
        return Collections.unmodifiableSet(contents.writes.keySet());
    }

    public Set<Long> clients() {
        return Collections.unmodifiableSet(clients.keySet());
    }

    public Set<String> expectedNodes() {
        return Collections.unmodifiableSet(expectedNodes);
    }

    public boolean isRetired(String node) {
        return retiredNodes.contains(node);
    }

    /** Oldest first. */
    public Stream<Reply.Deleted> trash() {
        return tree.trash.stream()
                .map(item -> new Reply.Deleted(item.path(), item.inode() instanceof Folder, item.deletedAtMillis()));
    }

    private Outcome attempt(Change change) {
        try {
            if (change instanceof Change.Commit commit) {
                return contents.commit(commit);
            } else if (change instanceof Change.Create create) {
                return tree.create(create);
            } else if (change instanceof Change.Append append) {
                return tree.append(append);
            }
            carryOut(change);
            return new Outcome.Done();
        } catch (Refusal refusal) {
            return refusal.outcome();
        }
    }

    private void carryOut(Change change) throws Refusal {
        if (change instanceof Change.MakeFolder makeFolder) {
            tree.makeFolder(makeFolder);
        } else if (change instanceof Change.Rename rename) {
            tree.rename(rename);
        } else if (change instanceof Change.Snapshot snapshot) {
            tree.snapshot(snapshot);
        } else if (change instanceof Change.Delete delete) {
            tree.delete(delete);
        } else if (change instanceof Change.Restore restore) {
            tree.restore(restore);
        } else if (change instanceof Change.EmptyTrash empty) {
            tree.emptyTrash(empty.deletedBeforeMillis());
        } else if (change instanceof Change.Release release) {
            contents.endWrite(contents.writes.get(release.write()));
        } else if (change instanceof Change.Seal seal) {
            contents.seal(contents.chunks.get(seal.chunk()));
        } else if (change instanceof Change.Expect expect) {
            include(expectedNodes, expect.node(), expect.expected());
        } else if (change instanceof Change.Retire retire) {
            include(retiredNodes, retire.node(), retire.retired());
        } else if (change instanceof Change.Forget forget) {
            clients.remove(forget.client());
        } else if (change instanceof Change.StartTerm start) {
            contents.chunkIds.startRun(start.chunkIdsFrom());
        } else if (change instanceof Change.Format format && cluster == NodeMessage.NO_CLUSTER) {
            cluster = format.cluster();
            tree.root = new Folder(stamps.next());
        }
    }

    private static void include(Set<String> names, String name, boolean included) {
        if (included) {
            names.add(name);
        } else {
            names.remove(name);
        }
    }
}
