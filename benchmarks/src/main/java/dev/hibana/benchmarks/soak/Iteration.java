package dev.hibana.benchmarks.soak;

import dev.hibana.Hibana;
import dev.hibana.Pair;
import dev.hibana.PairRdd;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** One loop that lasts the whole soak. Each state depends on all of the one before, so any lost row shows for good. */
final class Iteration implements Traffic {
    private static final int CELLS = 10_000;
    private static final int STEPS_PER_CHECKPOINT = 8;

    private final Hibana hibana;
    private final SplittableRandom random;
    private PairRdd<Integer, Long> state;
    private long[] model = LongStream.range(0, CELLS).toArray();
    private int steps;

    Iteration(Hibana hibana, SplittableRandom random) {
        this.hibana = hibana;
        this.random = random;
        this.state = hibana.range(0, CELLS, 4).mapToPair(cell -> Pair.of(cell.intValue(), cell));
    }

    @Override
    public String step() {
        long seed = random.nextLong();
        state = state.flatMapToPair(cell -> spread(cell.key(), cell.value(), seed))
                .reduceByKey(Long::sum)
                .cache();
        long[] next = new long[CELLS];
        for (int cell = 0; cell < CELLS; cell++) {
            spread(cell, model[cell], seed).forEach(share -> next[share.key()] += share.value());
        }
        model = next;
        boolean checkpoint = ++steps % STEPS_PER_CHECKPOINT == 0;
        if (checkpoint) {
            state.checkpoint();
        }
        compare();
        return checkpoint ? "iterations with a checkpoint" : "other iterations";
    }

    /** Leaves no lineage, so that what is kept between two rounds is always the same. */
    @Override
    public void audit() {
        state.checkpoint();
        hibana.awaitCheckpoints();
        compare();
    }

    private void compare() {
        Map<Integer, Long> expected =
                IntStream.range(0, CELLS).boxed().collect(Collectors.toMap(cell -> cell, cell -> model[cell]));
        List<Pair<Integer, Long>> cells = state.collect();
        Check.same(cells.stream().collect(Collectors.toMap(Pair::key, Pair::value)), expected, "Iteration " + steps);
    }

    private static List<Pair<Integer, Long>> spread(int cell, long value, long seed) {
        return List.of(Pair.of(cell, value * 3), Pair.of(Noise.below(CELLS, seed, cell), value ^ seed));
    }
}
