package dev.hibana.benchmarks.fs;

import static java.util.Objects.requireNonNull;

import dev.hibana.benchmarks.Jvm;
import dev.hibana.fs.master.Effect;
import dev.hibana.fs.master.Event;
import dev.hibana.fs.master.Master;
import dev.hibana.fs.namespace.Namespace;
import dev.hibana.fs.protocol.Change;
import dev.hibana.fs.protocol.NodeMessage;
import dev.hibana.fs.protocol.NodeMessage.Condition;
import dev.hibana.fs.protocol.NodeMessage.Held;
import dev.hibana.fs.protocol.NodeRef;
import dev.hibana.fs.protocol.Origin;
import dev.hibana.fs.protocol.Outcome;
import dev.hibana.fs.protocol.Reply;
import dev.hibana.fs.protocol.Request;
import dev.hibana.fs.protocol.Tuning;
import dev.hibana.net.Address;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Weighs a leading master that is given a million files, each with one chunk on three nodes, through its own events. */
public final class NamespaceSize {
    private static final int FOLDERS = 1_000;
    private static final int FILES_PER_FOLDER = 1_000;
    private static final int NODES = 3;

    private final Master master = new Master(new Namespace(), Tuning.DEFAULT, new SplittableRandom(1));
    private long sequence;

    private NamespaceSize() {}

    public static void run(String[] arguments) throws Exception {
        Jvm.withHeap("2g").run(NamespaceSize.class.getName()).forEach(System.out::println);
    }

    public static void main(String[] arguments) {
        NamespaceSize size = new NamespaceSize();
        size.start();
        long before = liveBytes();
        for (int folder = 0; folder < FOLDERS; folder++) {
            size.fill("/folder-" + folder);
        }
        long after = liveBytes();
        Reply.Health health = (Reply.Health) size.deliver(new Event.Asked(0, new Request.Check("/")));
        if (!requireNonNull(health).isWhole()) {
            throw new IllegalStateException("The master does not know of every replica: " + health);
        }
        System.out.printf(
                "%,d files: %.0f bytes of heap each%n", health.files(), (after - before) / (double) health.files());
    }

    private void start() {
        deliver(new Event.Tick(0, System.currentTimeMillis()));
        deliver(new Event.Elected(1));
        for (int node = 0; node < NODES; node++) {
            NodeRef ref = new NodeRef("node-" + node, "rack", new Address("node-" + node, 1), node);
            deliver(new Event.Heard(node, new NodeMessage.Join(ref, NodeMessage.NO_CLUSTER)));
        }
        report(List.of());
    }

    private void fill(String folder) {
        change(new Change.MakeFolder(folder, false));
        List<Held> replicas = new ArrayList<>();
        for (int file = 0; file < FILES_PER_FOLDER; file++) {
            Outcome.Writing writing = (Outcome.Writing)
                    change(new Change.Create(folder + "/part-%05d.csv".formatted(file), NODES, false));
            change(new Change.Commit(writing.write(), writing.chunk(), 4096, Change.Then.CLOSE));
            replicas.add(new Held(writing.chunk(), 4096, Condition.SOUND));
        }
        report(replicas);
    }

    private void report(List<Held> replicas) {
        for (int node = 0; node < NODES; node++) {
            deliver(new Event.Heard(node, new NodeMessage.Report(replicas, false, List.of(), List.of(), 0, 1L << 40)));
        }
        deliver(new Event.Tick(sequence / 1_000, System.currentTimeMillis()));
    }

    private Outcome change(Change change) {
        sequence++;
        Request.Wishes wishes = new Request.Wishes(Origin.OUTSIDE, List.of());
        Reply reply = deliver(new Event.Asked(0, new Request.Mutate(1, sequence, sequence, change, List.of(), wishes)));
        return ((Reply.Changed) requireNonNull(reply)).outcome();
    }

    /** Commits whatever the master proposes, and returns its answer if it gives one. */
    private @Nullable Reply deliver(Event event) {
        Reply reply = null;
        for (Effect effect : master.handle(event)) {
            if (effect instanceof Effect.Propose proposal) {
                reply = deliver(new Event.Committed(proposal.entry()));
            } else if (effect instanceof Effect.Answer answer) {
                reply = answer.reply();
            }
        }
        return reply;
    }

    private static long liveBytes() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
