package dev.hibana.engine.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hibana.Pair;
import java.nio.file.Path;
import java.time.Instant;
import java.util.AbstractCollection;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** R3 and R5: every value comes back equal, from bytes and from a copy. */
class ValuesTest {
    static List<Object> bothWays(Object value) {
        return Arrays.asList(Wire.roundTrip(value), Copier.copy(value));
    }

    @Test
    void valuesKeepTheirClassOrBecomeItsLinkedKind() {
        Map<Class<?>, Class<?>> linked = Map.of(HashSet.class, LinkedHashSet.class, HashMap.class, LinkedHashMap.class);
        Samples.exact().forEach(value -> {
            for (Object back : bothWays(value)) {
                assertThat(back)
                        .isEqualTo(value)
                        .isExactlyInstanceOf(linked.getOrDefault(value.getClass(), value.getClass()));
            }
        });
    }

    @Test
    void shortStringsComeBackWhereverAnUnusualCharacterStands() {
        for (int length = 1; length <= 2 * Long.BYTES; length++) {
            for (int at = 0; at < length; at++) {
                for (char unusual : "\0\u00FF\u0100\uD800".toCharArray()) {
                    StringBuilder text = new StringBuilder("abcdefghijklmnop".substring(0, length));
                    text.setCharAt(at, unusual);
                    Pair<String, String> followed = Pair.of(text.toString(), "next");
                    assertThat(Wire.roundTrip(followed)).isEqualTo(followed);
                }
            }
        }
    }

    @Test
    void viewsComeBackEqual() {
        Samples.views().forEach(value -> assertThat(bothWays(value)).containsOnly(value));
    }

    @Test
    void copyAndDecodedValueEncodeAlike() {
        Wire wire = new Wire();
        Stream.concat(Samples.exact(), Samples.views())
                .forEach(value -> assertThat(wire.encode(Wire.roundTrip(value)))
                        .as("%s", value)
                        .isEqualTo(wire.encode(Copier.copy(value))));
    }

    @Property(seed = "1", tries = 2000)
    void nestedValuesComeBackEqual(@ForAll long seed) {
        Object value = new RandomValues(seed).next(4);
        assertThat(bothWays(value)).containsOnly(value);
        assertThat(Copier.isImmutable(value)).isEqualTo(Copier.copy(value) == value);
    }

    @Property(seed = "2")
    void anyCharactersSurvive(@ForAll long seed) {
        Random random = new Random(seed);
        char[] chars = new char[random.nextInt(70)];
        int bound = random.nextBoolean() ? 0x101 : 0x10000;
        for (int i = 0; i < chars.length; i++) {
            chars[i] = (char) random.nextInt(bound);
        }
        assertThat(Wire.roundTrip(new String(chars))).isEqualTo(new String(chars));
    }

    @Property(seed = "3")
    void scalarsAgreeWithTheirBoxes(@ForAll long bits, @ForAll byte shift) {
        long number = bits >> shift;
        double real = Double.longBitsToDouble(number);
        checkScalar(number, out -> Scalars.writeLong(number, out), Scalars.LONG, number);
        int small = (int) number;
        checkScalar(small, out -> Scalars.writeInt(small, out), Scalars.INT, small);
        checkScalar(real, out -> Scalars.writeDouble(real, out), Scalars.DOUBLE, Double.doubleToLongBits(real));
    }

    @Test
    void nothingElseLooksLikeAScalar() {
        Wire wire = new Wire();
        Samples.exact()
                .filter(value -> !(value instanceof Long || value instanceof Integer || value instanceof Double))
                .forEach(value ->
                        assertThat(Scalars.kindAt(wire.encode(value), 0)).isEqualTo(Scalars.OTHER));
    }

    @Test
    void collectionsKeepTheirOrder() {
        Map<String, Integer> hashed = new HashMap<>();
        Set<Pair<Integer, String>> pairs = new HashSet<>();
        Queue<Integer> heap = new PriorityQueue<>(Comparator.reverseOrder());
        for (int i = 0; i < 100; i++) {
            hashed.put("key" + i * 7919, i);
            pairs.add(Pair.of(i * 31, "a"));
            heap.add(i * 37 % 101);
        }
        Set<Samples.Colour> colours = new LinkedHashSet<>(List.of(Samples.Colour.GREY, Samples.Colour.RED));
        for (Object value : List.of(
                hashed,
                Collections.unmodifiableMap(hashed),
                hashed.values(),
                pairs,
                heap,
                new ArrayDeque<>(heap),
                Collections.unmodifiableCollection(heap),
                Collections.unmodifiableSet(colours),
                Collections.unmodifiableSet(EnumSet.allOf(Samples.Colour.class)))) {
            assertThat(bothWays(value)).allSatisfy(back -> assertThat(back).hasToString(value.toString()));
        }
    }

    @Test
    void comparatorsAndAccessOrderSurvive() {
        Map<String, Integer> caseless = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        caseless.put("a", 1);
        for (Object back : bothWays(Collections.unmodifiableMap(caseless))) {
            assertThat(((Map<?, ?>) back).get("A")).isEqualTo(1);
            assertThatThrownBy(((Map<?, ?>) back)::clear).isInstanceOf(UnsupportedOperationException.class);
        }
        for (boolean byAccess : List.of(true, false)) {
            Map<Integer, Integer> recent = new LinkedHashMap<>(4, 0.75f, byAccess);
            recent.put(1, 1);
            recent.put(2, 2);
            for (Object back : bothWays(recent)) {
                assertThat(((Map<?, ?>) back).get(1)).isEqualTo(1);
                assertThat(back).hasToString(byAccess ? "{2=2, 1=1}" : "{1=1, 2=2}");
            }
        }
    }

    @Test
    @SuppressWarnings("UnnecessaryStringBuilder")
    void objectsWithoutEqualsKeepTheirState() {
        for (Object value : List.of(
                new StringBuilder("火"),
                new AtomicLong(-5),
                new AtomicInteger(5),
                new AtomicReference<>(new Samples.Circle(1)),
                IntStream.of(1, 5).summaryStatistics(),
                new LongSummaryStatistics(),
                new DoubleSummaryStatistics(),
                Arrays.stream(new double[] {Double.NEGATIVE_INFINITY, 1, Double.POSITIVE_INFINITY})
                        .summaryStatistics(),
                Arrays.stream(new double[] {Double.NaN, 1}).summaryStatistics(),
                new IllegalStateException("a"))) {
            assertThat(bothWays(value))
                    .allSatisfy(back -> assertThat(back).isNotSameAs(value).hasToString(value.toString()));
        }
    }

    @Test
    void aGroupBecomesAList() {
        class Group extends AbstractCollection<String> implements ListView<String> {
            @Override
            public Iterator<String> iterator() {
                return List.of("a", "b").iterator();
            }

            @Override
            public int size() {
                return 2;
            }
        }
        assertThat(bothWays(new Group())).containsOnly(List.of("a", "b")).hasOnlyElementsOfType(ArrayList.class);
        assertThat(new Wire().match(new Group(), List.of("a", "b"))).isTrue();
        assertThat(Ordering.compare(new Group(), List.of("a", "c"))).isNegative();
    }

    @Test
    void immutableValuesAreSharedAndOthersAreNot() {
        for (Object value : List.of(
                "a",
                Instant.EPOCH,
                Pattern.compile("a"),
                Path.of("a"),
                new Samples.Animal("a"),
                Pair.of(List.of(new Samples.Circle(1)), Map.of("a", Optional.of(Set.of(1)))))) {
            assertThat(Copier.copy(value)).isSameAs(value);
            assertThat(Copier.isImmutable(value)).isTrue();
        }
        double[] buffer = {1};
        List<Samples.Point> points = List.of(new Samples.Point(0, buffer));
        List<Samples.Point> copy = Copier.copy(points);
        buffer[0] = 2;
        assertThat(copy.get(0).x()).containsExactly(1);
        assertThat(Copier.isImmutable(points)).isFalse();
        assertThat(Copier.isImmutable(Collections.unmodifiableList(new ArrayList<>())))
                .isFalse();
    }

    @Test
    void aRefusalGivesThePathAndWritesNothing() {
        record Job(String name, Map<String, List<Object>> workers) {}
        Object value = Pair.of(1, new Job("a", new HashMap<>(Map.of("first", List.of(1, Thread.currentThread())))));
        Output out = new Output(0);
        for (Runnable attempt :
                List.<Runnable>of(() -> new Wire().encoder.write(value, out), () -> Copier.copy(value))) {
            assertThatThrownBy(attempt::run)
                    .isInstanceOf(EncodingException.class)
                    .hasMessageContainingAll(
                            "java.lang.Thread", "transient", "Pair.value > Job.workers > Map[first] > List[1]");
        }
        assertThat(out.position()).isZero();
    }

    @Test
    void heapSizeIsCloseToTheTruth() {
        List<Samples.Point> points = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
            points.add(new Samples.Point(i, new double[10]));
        }
        assertThat(HeapSize.of(new long[100])).isEqualTo(816);
        assertThat(HeapSize.of("x".repeat(1000))).isEqualTo(1040);
        assertThat(HeapSize.of(points)).isBetween(10_000 * 124L, 10_000 * 130L);
        assertThat(HeapSize.of(List.of(Thread.currentThread()))).isPositive();
        Samples.exact().forEach(value -> assertThat(HeapSize.of(value)).isBetween(0L, 10_000L));
    }

    private static void checkScalar(Object box, Consumer<Output> writer, int kind, long bits) {
        Wire wire = new Wire();
        Output out = new Output(0);
        writer.accept(out);
        byte[] bytes = Arrays.copyOf(out.array(), out.position());
        assertThat(bytes).isEqualTo(wire.encode(box)).isEqualTo(wire.encodeKey(box));
        assertThat(Scalars.kindAt(bytes, 0)).isEqualTo(kind);
        assertThat(Scalars.bitsAt(Wire.pad(bytes), 0)).isEqualTo(bits);
        assertThat(wire.<Object>decode(bytes)).isEqualTo(box);
    }
}
