package dev.hibana.benchmarks.yardstick;

import dev.hibana.Hibana;
import dev.hibana.Pair;
import dev.hibana.benchmarks.yardstick.Logic.Order;
import java.io.Serializable;
import java.util.List;

/** Sums the yardstick's orders by a key that is a record. */
public final class RecordKeys {
    private static final List<String> REGIONS = List.of("north", "east", "south", "west");

    /** Half a million of these are in use. */
    public record Segment(String region, long branch, int band) implements Serializable {
        public static Segment of(Order order) {
            return new Segment(
                    REGIONS.get((int) (order.id() % 4)), order.customer() / 160, (int) (order.cents() / 10_000));
        }

        public long digest(long total) {
            return Logic.digest(region, (branch * 10 + band) * 31 + total);
        }
    }

    private RecordKeys() {}

    public static void main(String[] arguments) throws Exception {
        try (Hibana hibana = Hibana.open()) {
            Logic.time(
                    arguments,
                    (name, data, out) -> hibana.textFile(data + "/orders")
                            .map(Order::parse)
                            .mapToPair(order -> Pair.of(Segment.of(order), order.cents()))
                            .reduceByKey(Long::sum)
                            .map(total -> total.key().digest(total.value()))
                            .reduce(Long::sum));
        }
    }
}
