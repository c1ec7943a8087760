package dev.hibana.fs.master;

import dev.hibana.fs.namespace.ChunkListener;
import dev.hibana.fs.namespace.Namespace;
import dev.hibana.fs.protocol.Change;
import dev.hibana.fs.protocol.NodeMessage;
import dev.hibana.fs.protocol.Reply;
import dev.hibana.fs.protocol.Tuning;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One member of the masters. All apply the log to their namespace; the one that leads also serves and repairs. */
public final class Master {
    private static final long NOT_ELECTED = -1;
    private static final long PROPOSE_AGAIN_MILLIS = 1_000;
    /** Leaves room above any start for all the chunks of a term. */
    private static final long HIGHEST_START = 1L << 62;

    private final Namespace namespace;
    private final Context context;
    private long term = NOT_ELECTED;
    private long chunkIdsFrom;
    private long nextProposal;
    private @Nullable Leader leader;

    public Master(Namespace namespace, Tuning tuning, RandomGenerator random) {
        this.namespace = namespace;
        this.context = new Context(tuning, random);
    }

    public Namespace namespace() {
        return namespace;
    }

    public List<Effect> handle(Event event) {
        if (event instanceof Event.Tick tick) {
            context.now = tick.millis();
            context.wallMillis = tick.wallMillis();
        }
        if (event instanceof Event.Elected elected) {
            resign();
            term = elected.term();
            chunkIdsFrom = context.random.nextLong(1, HIGHEST_START);
            nextProposal = context.now;
        } else if (event instanceof Event.Deposed) {
            resign();
        } else if (leader != null) {
            leader.handle(event);
        } else {
            follow(event);
        }
        if (term != NOT_ELECTED && leader == null) {
            takeOffice();
        }
        return context.takeEffects();
    }

    private void follow(Event event) {
        if (event instanceof Event.Committed committed) {
            namespace.apply(committed.entry(), ChunkListener.NONE);
        } else if (event instanceof Event.Asked asked) {
            context.answer(asked.ticket(), new Reply.NotLeader());
        } else if (event instanceof Event.Heard heard) {
            context.tell(heard.link(), new NodeMessage.Dismiss("it does not lead"));
        }
    }

    private void takeOffice() {
        boolean formatted = namespace.cluster() != NodeMessage.NO_CLUSTER;
        if (formatted && namespace.chunkIdsFrom() == chunkIdsFrom) {
            leader = new Leader(namespace, context, term);
            context.log("Leading the file system in term " + term);
        } else if (context.now >= nextProposal) {
            nextProposal = context.now + PROPOSE_AGAIN_MILLIS;
            if (!formatted) {
                context.propose(new Change.Format(context.random.nextLong() | 1));
            }
            context.propose(new Change.StartTerm(chunkIdsFrom));
        }
    }

    private void resign() {
        if (leader != null) {
            leader.resign();
            context.log("No longer leading the file system");
        }
        leader = null;
        term = NOT_ELECTED;
    }
}
