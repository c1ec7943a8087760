package dev.hibana.engine.scheduler;

import static dev.hibana.engine.scheduler.Transcript.expect;

import dev.hibana.engine.lineage.Dataset;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The job that copies a shuffle, for an automatic checkpoint. */
class CopyJobTest {
    private final Transcript t = Transcript.cluster("a", "b");
    private final Dataset<?> random = t.source("random", 2);
    private final Dataset<?> copy = t.shuffle("copy", random, 3);
    private final Job copying = new Job(copy, new int[] {0, 1, 2}, false, Long.MAX_VALUE, null, true);

    @BeforeEach
    void shuffle() {
        t.submit(copy);
        t.finishAll();
    }

    @Test
    void itIsCancelledWithTheExecutorThatHeldSomeOfItsShuffle() {
        expect(t.submit(copying), "copy[0] on b; copy[1] on a");
        expect(t.kill("b"), "cancel copy[1] on a");
        expect(t.stop("copy[1]"), "job 1 cancelled");
    }

    @Test
    void itIsCancelledWhenItCannotReadAnOutput() {
        t.submit(copying);
        expect(t.loseInput("copy[0]", copy, 1), "drop random[1] on b; cancel copy[1] on a");
        expect(t.stop("copy[1]"), "job 1 cancelled");
    }

    @Test
    void itDoesNotStartAfterALoss() {
        t.kill("b");
        expect(t.submit(copying), "job 1 cancelled");
    }

    @Test
    void aForeachThatHasReadItsInputIsNotFailedForItsSake() {
        expect(t.submit(new Job(copy, new int[] {2}, true, Long.MAX_VALUE)), "copy[2] on b");
        expect(t.submit(copying), "copy[0] on a");
        expect(t.kill("a"), "job 2 cancelled");
        expect(t.join("c", "node-c", "rack", 1), "");
        expect(t.finish("copy[2]"), "job 1 succeeded");
    }
}
