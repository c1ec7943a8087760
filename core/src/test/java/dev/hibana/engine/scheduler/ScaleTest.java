package dev.hibana.engine.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hibana.JobEvent;
import dev.hibana.engine.lineage.Dataset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScaleTest {
    private final Transcript t = Transcript.cluster("a", "b");

    @Test
    void tenThousandMapsAreOneStage() {
        Dataset<?> chain = t.lineage.shuffle(t.lineage.source(2), 2);
        for (int i = 0; i < 10_000; i++) {
            chain = t.lineage.map(chain);
        }
        t.submit(chain);
        assertThat(t.finishAll()).isEqualTo(4);
    }

    @Test
    void fiveThousandUnionsOfShuffles() {
        Transcript local = Transcript.local(2);
        Dataset<?> all = local.lineage.source(1);
        for (int i = 0; i < 5_000; i++) {
            all = local.lineage.union(all, local.lineage.shuffle(local.lineage.source(1), 1));
        }
        local.submit(all);
        assertThat(local.finishAll()).isEqualTo(10_001);
    }

    @Test
    void aLadderOfDiamondsIsNotWalkedOncePerPath() {
        Dataset<?> ladder = t.lineage.cache(t.lineage.source(1));
        for (int i = 0; i < 200; i++) {
            ladder = t.lineage.zip(t.lineage.map(ladder), t.lineage.map(ladder));
        }
        t.submit(ladder);
        assertThat(t.finishAll()).isEqualTo(1);
    }

    @Test
    void aThousandRoundsInOneJobOrAJobEach() {
        Dataset<?> once = t.lineage.source(2);
        Dataset<?> stepwise = t.lineage.source(2);
        for (int i = 0; i < 1_000; i++) {
            once = t.lineage.shuffle(once, 2);
            stepwise = t.lineage.shuffle(stepwise, 2);
            t.submit(stepwise);
            assertThat(t.finishAll()).isEqualTo(4);
        }
        t.submit(once);
        assertThat(t.finishAll()).isEqualTo(2_002);
        assertThat(t.reported(JobEvent.StageSkipped.class)).hasSize(999);
    }

    @Test
    void memoryGrowsWithMapsPlusReducersNotTheirProduct() {
        int maps = 15_000;
        int reducers = 4_000;
        t.submit(t.shuffle("reduce", t.source("map", maps), reducers));
        for (int map = 0; map < maps; map++) {
            t.finish("map[");
        }
        for (int reducer = 1; reducer < reducers; reducer++) {
            t.finish("reduce[");
        }
        assertThat(new Reachable(t.scheduler).cells).isBetween((long) maps, 10L * (maps + reducers));
    }

    @Test
    void aLoopThatForgetsItsPastTakesNoMoreRoom() {
        List<Long> cells = new ArrayList<>();
        Dataset<?> state = t.lineage.cache(t.shuffle("state", t.source("first", 1), 1));
        for (int step = 0; step < 50; step++) {
            Dataset<?> before = state;
            state = t.lineage.cache(t.shuffle("state", before, 1));
            t.submit(state);
            t.finishAll(state);
            t.tell(new Event.ShuffleForgotten(TestLineage.shuffleId(before)));
            t.tell(new Event.CacheForgotten(before.id()));
            cells.add(new Reachable(t.scheduler).cells);
        }
        assertThat(cells.get(49)).isEqualTo(cells.get(9));
    }

    @Test
    void noDatasetIsHeldOnceJobsHaveEnded() {
        Dataset<?> cached = t.lineage.cache(t.shuffle("counts", t.source("words", 2), 2));
        t.submit(cached);
        assertThat(new Reachable(t.scheduler).datasets).isPositive();
        t.finishAll(cached);
        t.submit(t.lineage.shuffle(cached, 2));
        t.cancel(1);
        t.finishAll();
        t.submit(t.lineage.shuffle(t.source("bad", 1), 2));
        t.end("bad[0]", TestOutcomes.failed("bad row", false));
        assertThat(new Reachable(t.scheduler).datasets).isZero();
    }
}
