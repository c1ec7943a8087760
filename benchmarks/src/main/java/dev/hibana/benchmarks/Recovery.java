package dev.hibana.benchmarks;

import dev.hibana.Hibana;
import dev.hibana.Pair;
import dev.hibana.Rdd;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** The RDD paper's recovery experiment: k-means on cached points, with an executor killed as an iteration starts. */
public final class Recovery {
    private static final int POINTS = 4_000_000;
    private static final int DIMENSIONS = 10;
    private static final int CENTRES = 200;
    private static final int PARTITIONS = 64;
    private static final int ITERATIONS = 10;
    private static final int KILLED_IN = 6;
    private static final int RUNS = 5;

    private Recovery() {}

    static void run(String[] unused) throws Exception {
        List<List<String>> calm = new ArrayList<>();
        List<List<String>> killed = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            calm.add(Jvm.withHeap("2g").run(Recovery.class.getName(), 0));
            killed.add(Jvm.withHeap("2g").run(Recovery.class.getName(), KILLED_IN));
            if (!calm.get(run).get(ITERATIONS).equals(killed.get(run).get(ITERATIONS))) {
                throw new IllegalStateException("The kill changed the answer");
            }
        }
        System.out.printf("iteration  %-18s  one killed in iteration %d%n", "no failure", KILLED_IN);
        for (int i = 0; i < ITERATIONS; i++) {
            System.out.printf("%9d  %-18s  %s%n", i + 1, secondsOf(i, calm), secondsOf(i, killed));
        }
    }

    private static String secondsOf(int iteration, List<List<String>> runs) {
        return Timing.medianAndRange(
                runs.stream().map(run -> Double.valueOf(run.get(iteration))).toList());
    }

    /** Prints the time of each iteration, and then the centres. */
    public static void main(String[] arguments) throws Exception {
        try (Hibana hibana = Hibana.connect("processes://2")) {
            Rdd<double[]> points =
                    hibana.range(0, POINTS, PARTITIONS).map(Recovery::point).cache();
            double[][] centres =
                    LongStream.range(0, CENTRES).mapToObj(Recovery::point).toArray(double[][]::new);
            for (int iteration = 1; iteration <= ITERATIONS; iteration++) {
                if (iteration == Integer.parseInt(arguments[0])) {
                    ProcessHandle.current().children().findFirst().orElseThrow().destroyForcibly();
                }
                System.out.println(Timing.seconds(() -> move(centres, points)));
            }
            System.out.println(Arrays.deepToString(centres));
        }
    }

    private static double[] point(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        double[] point = new double[DIMENSIONS];
        Arrays.setAll(point, i -> random.nextGaussian());
        return point;
    }

    private static void move(double[][] centres, Rdd<double[]> points) {
        points.mapToPair(point -> {
                    double[] counted = Arrays.copyOf(point, DIMENSIONS + 1);
                    counted[DIMENSIONS] = 1;
                    return Pair.of(nearest(point, centres), counted);
                })
                .reduceByKey(
                        (sum, more) -> {
                            Arrays.setAll(sum, i -> sum[i] + more[i]);
                            return sum;
                        },
                        2)
                .collect()
                .forEach(sum -> Arrays.setAll(centres[sum.key()], i -> sum.value()[i] / sum.value()[DIMENSIONS]));
    }

    private static int nearest(double[] point, double[][] centres) {
        int nearest = 0;
        double least = Double.MAX_VALUE;
        for (int centre = 0; centre < centres.length; centre++) {
            double distance = 0;
            for (int i = 0; i < DIMENSIONS; i++) {
                distance += (point[i] - centres[centre][i]) * (point[i] - centres[centre][i]);
            }
            if (distance < least) {
                least = distance;
                nearest = centre;
            }
        }
        return nearest;
    }
}
