package dev.hibana.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hibana.Compression;
import dev.hibana.Hibana;
import dev.hibana.Rdd;
import dev.hibana.SaveOptions;
import dev.hibana.engine.codec.Keys;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.LongStream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RecordsTest {
    enum Kind {
        PARQUET,
        AVRO
    }

    record Point(int x, String label) {}

    @SuppressWarnings("ArrayRecordComponent")
    record All(
            boolean truth,
            byte tiny,
            short small,
            long whole,
            float single,
            double precise,
            Integer boxed,
            String text,
            byte[] bytes,
            DayOfWeek day,
            UUID id,
            BigDecimal money,
            LocalDate date,
            LocalTime time,
            Instant instant,
            LocalDateTime wall,
            Optional<String> maybe,
            Point point,
            List<List<Point>> grid,
            Map<String, List<Long>> index) {}

    record Wide(long userId, String firstName, Long score) {}

    @TempDir
    Path folder;

    private final Hibana hibana = Hibana.local(2);

    @AfterEach
    void close() {
        hibana.close();
    }

    private <R extends Record> void save(
            Kind kind, List<R> rows, Class<R> type, int partitions, Compression compression) {
        SaveOptions options = SaveOptions.defaults().withOverwrite().withCompression(compression);
        if (kind == Kind.PARQUET) {
            Parquet.save(hibana.parallelize(rows, partitions), folder + "/data", type, options);
        } else {
            Avro.save(hibana.parallelize(rows, partitions), folder + "/data", type, options);
        }
    }

    private <R extends Record> void save(Kind kind, R row, Class<R> type) {
        save(kind, List.of(row), type, 1, Compression.NONE);
    }

    private <R extends Record> Rdd<R> read(Kind kind, Class<R> type) {
        return kind == Kind.PARQUET
                ? Parquet.read(hibana, folder + "/data", type)
                : Avro.read(hibana, folder + "/data", type);
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeComesBackAsItWas(Kind kind) {
        Map<String, List<Long>> index = new HashMap<>(Map.of("a", Arrays.asList(1L, null), "", List.of()));
        index.put("none", null);
        List<All> rows = List.of(
                new All(
                        true,
                        Byte.MIN_VALUE,
                        Short.MAX_VALUE,
                        Long.MIN_VALUE,
                        Float.NaN,
                        -0.0,
                        7,
                        "é?\uD83D\uDE00\uFFFD",
                        new byte[] {0, -1},
                        DayOfWeek.MONDAY,
                        new UUID(1, -1),
                        new BigDecimal("-12.500000000000000001"),
                        LocalDate.of(1500, 2, 28),
                        LocalTime.of(23, 59, 59, 999_999_000),
                        Instant.parse("1969-12-31T23:59:59.999999Z"),
                        LocalDateTime.of(2024, 3, 31, 2, 30),
                        Optional.of(""),
                        new Point(1, null),
                        Arrays.asList(List.of(), null, Arrays.asList(new Point(2, "b"), null)),
                        index),
                new All(
                        false,
                        (byte) 0,
                        (short) 0,
                        0,
                        0,
                        0,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        Optional.empty(),
                        null,
                        null,
                        null));
        for (Compression compression : List.of(Compression.NONE, Compression.GZIP, Compression.ZSTD)) {
            save(kind, rows, All.class, 3, compression);
            assertThat(read(kind, All.class).collect()).matches(back -> Keys.equal(back, rows), "equal by content");
        }
    }

    @ParameterizedTest
    @EnumSource
    void columnsMatchByNameAndAMisfitIsNamed(Kind kind) {
        record Narrow(String first_name, Optional<String> added) {}
        record Missing(String surname) {}
        record Small(int userId) {}
        record Primitive(long score) {}
        record Mistyped(long firstName) {}
        save(kind, new Wide(1L << 40, "Ada", null), Wide.class);
        assertThat(read(kind, Narrow.class).collect()).containsExactly(new Narrow("Ada", Optional.empty()));
        assertThatThrownBy(read(kind, Missing.class)::count)
                .hasMessageContaining("part-00000")
                .hasMessageContaining("Missing.surname")
                .hasMessageContaining("[userId, firstName, score]");
        assertThatThrownBy(read(kind, Small.class)::count)
                .hasMessageContaining("Small.userId")
                .hasMessageContaining("1099511627776 needs a long");
        assertThatThrownBy(read(kind, Primitive.class)::count).hasMessageContaining("null for Primitive.score");
        assertThatThrownBy(read(kind, Mistyped.class)::count)
                .hasMessageContaining("Mistyped.firstName")
                .hasMessageContaining("String");
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatWouldChangeIsRefused(Kind kind) {
        record Timed(Instant at) {}
        record Priced(BigDecimal price) {}
        record Threaded(Thread thread) {}
        assertThatThrownBy(() -> save(kind, new Timed(Instant.ofEpochSecond(0, 1)), Timed.class))
                .hasMessageContaining("Timed.at")
                .hasMessageContaining("truncatedTo");
        assertThatThrownBy(() -> save(kind, new Priced(new BigDecimal("1e20")), Priced.class))
                .hasMessageContaining("20 digits");
        assertThatThrownBy(() -> save(kind, new Point(1, "\uD83D"), Point.class))
                .hasMessageContaining("surrogate");
        assertThatThrownBy(() -> read(kind, Threaded.class))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("Threaded.thread");
        assertThat(folder.resolve("data")).doesNotExist();
    }

    @ParameterizedTest
    @EnumSource
    void aCutOrDamagedFileIsRefusedByName(Kind kind) throws IOException {
        Random random = new Random(1);
        List<Wide> rows = LongStream.range(0, 40_000)
                .mapToObj(n -> new Wide(n, Long.toHexString(random.nextLong()), n))
                .toList();
        save(kind, rows, Wide.class, 1, Compression.NONE);
        assertThat(read(kind, Wide.class).collect()).isEqualTo(rows);
        Path file = folder.resolve("data/part-00000." + kind.name().toLowerCase(Locale.ROOT));
        byte[] whole = Files.readAllBytes(file);
        byte[] flipped = whole.clone();
        flipped[whole.length / 2] ^= 1;
        for (byte[] bad : List.of(
                Arrays.copyOf(whole, whole.length - 1), Arrays.copyOf(whole, whole.length / 2), flipped, new byte[0])) {
            Files.write(file, bad);
            assertThatThrownBy(() -> read(kind, Wide.class).count())
                    .hasMessageContaining(file.toString())
                    .hasMessageContaining("cut short or damaged");
        }
    }

    @Test
    void parquetOfOtherWritersIsReadOnceAcrossItsGroups() throws IOException {
        record Old(
                long id,
                long unsigned,
                Instant at,
                BigDecimal price,
                String text,
                List<Integer> bare,
                List<Integer> twoLevel) {}
        MessageType schema = MessageTypeParser.parseMessageType("""
                message old {
                  required int32 ID; required int32 unsigned (UINT_32); required int96 at; required int64 price (DECIMAL(12,2));
                  required binary text; repeated int32 bare; optional group two_level (LIST) { repeated int32 array; }
                }""");
        List<Old> rows = new ArrayList<>();
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(folder.resolve("data")))
                .withType(schema)
                .withRowGroupSize(100_000L)
                .build()) {
            for (int n = 0; n < 20_000; n++) {
                Group row = new SimpleGroup(schema)
                        .append("ID", n)
                        .append("unsigned", -1)
                        .append("at", new NanoTime(2_440_589, n))
                        .append("price", (long) n)
                        .append("text", "t" + n)
                        .append("bare", n)
                        .append("bare", 1);
                row.addGroup("two_level").append("array", n);
                writer.write(row);
                rows.add(new Old(
                        n,
                        0xFFFF_FFFFL,
                        Instant.ofEpochSecond(86_400, n),
                        BigDecimal.valueOf(n, 2),
                        "t" + n,
                        List.of(n, 1),
                        List.of(n)));
            }
        }
        Rdd<Old> read = read(Kind.PARQUET, Old.class);
        assertThat(read.getNumPartitions()).isGreaterThan(1);
        assertThat(read.collect()).isEqualTo(rows);
    }

    @Test
    void avrosOwnLibraryAgreesBothWays() throws IOException {
        record Event(DayOfWeek day, Instant at) {}
        Schema schema = new Schema.Parser().parse("""
                {"type": "record", "name": "Event", "fields": [
                  {"name": "unread", "type": ["int", "string"]},
                  {"name": "day", "type": {"type": "enum", "name": "Day", "symbols": ["SUNDAY", "MONDAY"]}},
                  {"name": "at", "type": [{"type": "long", "logicalType": "timestamp-millis"}, "null"]}]}""");
        try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            writer.create(schema, folder.resolve("data").toFile());
            GenericRecord event = new GenericData.Record(schema);
            event.put("unread", "text");
            event.put("day", new GenericData.EnumSymbol(schema.getField("day").schema(), "MONDAY"));
            event.put("at", -1L);
            writer.append(event);
        }
        assertThat(read(Kind.AVRO, Event.class).collect())
                .containsExactly(new Event(DayOfWeek.MONDAY, Instant.ofEpochMilli(-1)));

        save(Kind.AVRO, new Wide(5, "Ada", null), Wide.class);
        try (var reader = new DataFileReader<GenericRecord>(
                folder.resolve("data/part-00000.avro").toFile(), new GenericDatumReader<>())) {
            assertThat(reader.next()).hasToString("{\"userId\": 5, \"firstName\": \"Ada\", \"score\": null}");
        }
    }
}
