package dev.hibana.engine.scheduler;

import static dev.hibana.engine.scheduler.Transcript.expect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hibana.JobEvent;
import dev.hibana.engine.lineage.Dataset;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StagesTest {
    private final Transcript t = Transcript.local(2);
    private final Dataset<?> words = t.source("words", 3);
    private final Dataset<?> counts = t.shuffle("counts", words, 2);

    @Test
    void aShuffleEndsAStage() {
        expect(t.submit(counts), "words[0] on a; words[1] on a");
        expect(t.finish("words[1]"), "words[2] on a");
        expect(t.finish("words[0]"), "");
        expect(t.finish("words[2]"), "counts[0] on a; counts[1] on a");
        expect(t.finish("counts[1]"), "");
        expect(t.finish("counts[0]"), "job 0 succeeded");
    }

    @Test
    void aJobOfNoPartitionsRunsNothing() {
        expect(t.submit(new Job(counts, new int[0], false, 0)), "job 0 succeeded");
    }

    @Test
    void aShuffleOfNoPartitionsIsComplete() {
        expect(t.submit(t.shuffle("empty", t.source("nothing", 0), 1)), "empty[0] on a");
    }

    @Test
    void whatIsShuffledIsNotRunAgainUntilItIsForgotten() {
        t.submit(counts);
        t.finishAll();
        assertThat(t.scheduler.isShuffled(TestLineage.shuffleId(counts))).isTrue();
        expect(t.submit(counts), "counts[0] on a; counts[1] on a");
        assertThat(t.reported(JobEvent.StageSkipped.class)).hasSize(1);
        t.finishAll();
        expect(t.tell(new Event.ShuffleForgotten(TestLineage.shuffleId(counts))), "drop output of words");
        expect(t.submit(counts), "words[0] on a; words[1] on a");
    }

    @Test
    void aStageBehindACachedDatasetRunsOnlyWhenAPartitionIsFoundMissing() {
        t.submit(counts);
        t.finishAll();
        t.join("b", "localhost", "rack", 2);
        t.submit(t.source("busy", 4));
        t.finish("busy[1]");
        t.finish("busy[3]");
        expect(t.submit(t.lineage.cache(counts)), "counts[0] on b; counts[1] on b");
        t.finishAll(counts);
        t.kill("a");

        expect(t.submit(counts), "counts[0] on b; counts[1] on b");
        expect(t.finish("counts[0]"), "");
        expect(t.loseInput("counts[1]", counts, 0), "words[0] on b; words[1] on b");
        assertThat(t.finishAll()).isEqualTo(4);
        assertThat(t.emitted(Effect.JobSucceeded.class)).hasSize(4);
    }

    @Test
    void onlyTheShufflesOfThePartitionsAskedForAreRun() {
        Dataset<?> both = t.name("both", t.lineage.union(t.source("plain", 1), counts));
        expect(t.submit(new Job(both, new int[] {0}, false, Long.MAX_VALUE)), "both[0] on a");
    }

    @Test
    void jobsShareAStageAndOneCanLeaveIt() {
        expect(t.submit(counts), "words[0] on a; words[1] on a");
        expect(t.submit(t.name("other", t.lineage.map(counts))), "");
        expect(t.cancel(0), "job 0 cancelled");
        expect(t.finish("words[0]"), "words[2] on a");
        expect(t.finish("words[1]"), "");
        expect(t.finish("words[2]"), "other[0] on a; other[1] on a");
    }

    @Test
    void theJobWithFewestTasksRunningGetsTheNextSlot() {
        expect(t.submit(t.source("long", 100)), "long[0] on a; long[1] on a");
        expect(t.submit(t.source("short", 2)), "");
        expect(t.finish("long[0]"), "short[0] on a");
        expect(t.finish("long[1]"), "long[2] on a");
        expect(t.finish("short[0]"), "short[1] on a");
        expect(t.finish("short[1]"), "job 1 succeeded; long[3] on a");
    }

    @Test
    void jobsTakeTurnsAtASingleSlot() {
        Transcript one = Transcript.local(1);
        expect(one.submit(one.source("x", 9)), "x[0] on a");
        expect(one.submit(one.source("y", 9)), "");
        expect(one.finish("x[0]"), "y[0] on a");
        expect(one.finish("y[0]"), "x[1] on a");
    }

    @Test
    void aCancelledJobEndsWhenItsTasksHaveStopped() {
        t.submit(words);
        t.finish("words[0]");
        expect(t.cancel(0), "cancel words[1] on a; cancel words[2] on a; discard rows");
        expect(t.finish("words[1]"), "discard rows");
        expect(t.pass(4_900), "");
        expect(t.pass(200), "replace a");
        expect(t.stop("words[2]"), "job 0 cancelled");
    }

    @Test
    void aFailedTaskIsRetriedFirstAndTheErrorLeadsWithTheFirstCause() {
        t.submit(words);
        expect(t.fail("words[1]", "first"), "words[1] on a");
        expect(t.fail("words[0]", "second"), "words[0] on a");
        expect(t.fail("words[0]", "second"), "words[0] on a");
        expect(t.fail("words[0]", "second"), "words[0] on a");
        expect(t.fail("words[0]", "last"), "cancel words[1] on a");
        expect(t.stop("words[1]"), "job 0 failed");
        assertThat(t.error()).startsWith("first\n").contains("failed 4 times").endsWith("last");
    }

    @Test
    void aFailureThatWasPutRightIsNotBlamed() {
        t.submit(words);
        t.fail("words[0]", "passing");
        t.finish("words[0]");
        expect(t.end("words[1]", TestOutcomes.failed("lasting", false)), "cancel words[2] on a; discard rows");
        t.stop("words[2]");
        assertThat(t.error()).isEqualTo("lasting");
    }

    @Test
    void aFailedStageFailsAllItsJobs() {
        t.submit(counts);
        t.submit(counts);
        t.end("words[0]", TestOutcomes.failed("bad row", false));
        expect(t.stop("words[1]"), "job 0 failed; job 1 failed");
    }

    @Test
    void aResultThatIsTooLargeFailsEarly() {
        long limit = TestOutcomes.rows().bytes();
        t.submit(new Job(t.source("big", 100), IntStream.range(0, 100).toArray(), false, limit));
        expect(t.finish("big[0]"), "big[2] on a");
        expect(t.finish("big[1]"), "cancel big[2] on a; discard rows; discard rows");
        t.stop("big[2]");
        assertThat(t.error()).contains("too large", "stream()");
    }

    @Test
    void anUnreadableOutputIsRecomputedOnceForAllWhoMissedIt() {
        t.submit(counts);
        t.finish("words[0]");
        t.finish("words[1]");
        t.finish("words[2]");
        expect(t.loseInput("counts[0]", counts, 1), "drop words[1] on a; words[1] on a");
        expect(t.finish("words[1]"), "counts[0] on a");
        expect(t.loseInput("counts[1]", counts, 1), "counts[1] on a");
    }

    @Test
    void anOutputThatIsNeverReadableFailsTheJob() {
        Dataset<?> sum = t.shuffle("sum", t.source("rows", 1), 1);
        t.submit(sum);
        for (int i = 1; i <= RetryPolicy.MOST_INPUT_LOSSES; i++) {
            t.finish("rows[0]");
            String next = i < RetryPolicy.MOST_INPUT_LOSSES ? "rows[0] on a" : "job 0 failed";
            expect(t.loseInput("sum[0]", sum, 0), "drop rows[0] on a; " + next);
        }
        assertThat(t.error()).startsWith("bad checksum\nCould not read map output 0 of stage 1");
    }
}
