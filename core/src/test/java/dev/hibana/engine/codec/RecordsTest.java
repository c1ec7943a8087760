package dev.hibana.engine.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hibana.Pair;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Records are read by reflection at first and by composed handles later; each test runs past that change. */
@SuppressWarnings("ArrayRecordComponent")
class RecordsTest {
    private static final int USES = RecordCodec.REFLECTIVE_USES + 10;

    private final Wire wire = new Wire();

    @Test
    void bothWaysGiveTheSameBytesAndValues() {
        record Empty() {}
        record Everything(
                boolean z,
                byte b,
                short s,
                char c,
                int i,
                long j,
                float f,
                double d,
                String text,
                String none,
                Samples.Colour colour,
                Object any,
                long[] array,
                Empty empty,
                Everything next) {}
        Everything inner =
                new Everything(false, (byte) 0, (short) 0, 'a', 0, 0, 0, 0, "", null, null, null, null, null, null);
        Everything value = new Everything(
                true,
                (byte) -1,
                (short) -2,
                '\uFFFF',
                -3,
                1L << 60,
                1.5f,
                -0.0,
                "火",
                null,
                Samples.Colour.GREEN,
                List.of(1),
                new long[] {4},
                new Empty(),
                inner);
        byte[] first = wire.encode(value);
        Everything early = wire.decode(first);
        Everything late = null;
        for (int i = 0; i < USES; i++) {
            assertThat(wire.encode(value)).isEqualTo(first);
            late = wire.decode(first);
        }
        assertThat(early).usingRecursiveComparison().isEqualTo(value);
        assertThat(late).usingRecursiveComparison().isEqualTo(value);
    }

    @Test
    void constructorsMayCheckCopyAndNormalise() {
        record Tidy(String name, List<int[]> rows, int[] counts, int size) {
            Tidy {
                name = name.strip().toLowerCase(Locale.ROOT);
                rows = rows.stream().map(int[]::clone).toList();
                counts = counts.clone();
                size = Math.max(size, 0);
            }

            @Override
            public String name() {
                return "<" + name + ">";
            }
        }
        Tidy value = new Tidy(" A ", List.of(new int[] {1}), new int[] {2}, -1);
        for (int i = 0; i < USES; i++) {
            Tidy back = wire.decode(wire.encode(value));
            assertThat(back.name()).isEqualTo("<a>");
            assertThat(back.rows().get(0)).containsExactly(1);
        }
    }

    @Test
    void aConstructorThatChangesItsInputAgainIsRefused() {
        record Kelvin(double degrees) {
            Kelvin {
                degrees += 273;
            }
        }
        record Next(int number) {
            Next {
                number++;
            }
        }
        record Greeting(String text) {
            Greeting {
                text = "Dear " + text;
            }
        }
        for (Object value : List.of(new Kelvin(1), new Next(1), new Greeting("a"))) {
            byte[] bytes = wire.encode(value);
            for (int i = 0; i < USES; i++) {
                assertThatThrownBy(() -> wire.decode(bytes))
                        .hasMessageContainingAll(value.getClass().getName(), "constructor changes", "factory");
            }
        }
    }

    @Test
    void aRefusedComponentIsNamed() {
        record Inner(Object resource) {}
        record Outer(int id, Inner inner) {}
        Outer value = new Outer(1, new Inner(new ThreadLocal<String>()));
        for (int i = 0; i < USES; i++) {
            assertThatThrownBy(() -> wire.encode(value)).hasMessageContaining("Outer.inner > Inner.resource");
        }
    }

    @Test
    void anEncoderListsTheClassesItsBytesDependOn() {
        wire.encode(Pair.of(1L, new ArrayList<>(List.of(new Samples.Label("a", Samples.Colour.GREEN)))));
        assertThat(wire.encoder.classes()).containsExactly(Samples.Colour.class, Samples.Label.class);
        assertThat(new Encoder(wire.types).classes()).isEmpty();
        assertThat(Types.shapeOf(Samples.Point.class)).endsWith("Point(double label, double[] x)");
        assertThat(Types.shapeOf(Samples.Dog.class)).contains("String name", "int tricks");
        assertThat(Types.shapeOf(Samples.Colour.class)).contains("RED, GREEN, BLUE");
    }

    @Test
    void namesWithOneFingerprintAreRefused() {
        Map<Integer, String> seen = new HashMap<>();
        String name = "";
        String other = null;
        for (int i = 0; other == null; i++) {
            name = "example.Row" + Long.toHexString(i * 0x9E3779B97F4A7C15L);
            other = seen.put(Tags.fingerprint(name), name);
        }
        List<String> names = List.of(name, other);
        assertThatThrownBy(() -> wire.types.learn(names)).hasMessageContainingAll(name, other, "Rename");
    }

    @Test
    void bytesThatWouldExhaustTheStackOrTheHeapAreRefused() {
        byte[] endlessPairs = new byte[1 << 20];
        Arrays.fill(endlessPairs, (byte) Tags.PAIR);
        byte[] aThreadForEachByte = new byte[10_000];
        Arrays.fill(aThreadForEachByte, (byte) Tags.DEEP);
        Output greedyLists = new Output(0);
        for (int level = 0; level < 250_000; level++) {
            greedyLists.writeByte(Tags.ARRAY_LIST);
            greedyLists.writeCount(500_000);
        }
        byte[] setOfAListThatHoldsItself = {
            Tags.DEEP,
            (byte) ContainerCodec.Kind.LINKED_SET.codec().tag,
            Tags.NULL,
            1,
            Tags.ARRAY_LIST,
            1,
            Tags.REFERENCE,
            1
        };
        for (byte[] bytes :
                List.of(endlessPairs, aThreadForEachByte, greedyLists.toPaddedArray(), setOfAListThatHoldsItself)) {
            assertThatThrownBy(() -> wire.decode(bytes))
                    .isInstanceOf(EncodingException.class)
                    .hasMessageContaining("damaged");
        }
    }

    @Test
    void damagedBytesAreRefused() {
        byte[] unknownClass = new Wire().encode(new Samples.Circle(1));
        byte[] hugeArray = {(byte) Primitive.LONG.arrayTag(), -1, -1, -1, 0x7F};
        for (byte[] bytes :
                List.of(unknownClass, hugeArray, new byte[] {0}, new byte[] {0x5F}, new byte[] {Tags.REFERENCE, 0})) {
            assertThatThrownBy(() -> wire.decode(bytes))
                    .isInstanceOf(EncodingException.class)
                    .hasMessageContaining("damaged");
        }
    }
}
