package dev.hibana.engine.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hibana.Compression;
import dev.hibana.CsvOptions;
import dev.hibana.Pair;
import dev.hibana.SaveOptions;
import dev.hibana.TextOptions;
import dev.hibana.engine.io.csv.CsvFiles;
import dev.hibana.engine.io.json.JsonFiles;
import dev.hibana.engine.io.objects.ObjectFiles;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What is saved reads back unchanged. */
class RoundTripTest {
    private static final SaveOptions SAVE = SaveOptions.defaults().withOverwrite();
    private static final String[] AWKWARD = {
        "a", " ", ",", ";", "\t", "|", "\"", "\n", "\r", "=", "#", "😀", "\uFEFF", "\0", "\\", "Total", "sep="
    };

    enum Size {
        SMALL,
        LARGE {
            @Override
            public String toString() {
                return "big";
            }
        }
    }

    record Everything(
            String text,
            Optional<String> note,
            char letter,
            Integer count,
            long id,
            double real,
            float single,
            BigDecimal exact,
            boolean flag,
            Size size,
            UUID uuid,
            LocalDate day,
            LocalTime time,
            LocalDateTime local,
            Instant instant,
            OffsetDateTime offset,
            ZonedDateTime zoned,
            Duration duration,
            YearMonth month,
            Year year) {}

    record Word(String text) {}

    @TempDir
    Path folder;

    private static Everything everything(Random random) {
        Instant instant = Instant.ofEpochSecond(
                random.nextInt() * (random.nextBoolean() ? 1L : 200L),
                random.nextBoolean() ? 0 : random.nextInt(1_000_000_000));
        ZonedDateTime zoned = instant.atZone(
                random.nextBoolean() ? ZoneId.of("Asia/Kolkata") : ZoneOffset.ofHours(random.nextInt(3)));
        double[] reals = {1.234, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.longBitsToDouble(random.nextLong())
        };
        double real = reals[random.nextInt(reals.length)];
        return new Everything(
                random.nextInt(5) == 0 ? null : awkward(random),
                random.nextBoolean() ? Optional.empty() : Optional.of(awkward(random)),
                (char) random.nextInt(200),
                random.nextBoolean() ? null : random.nextInt(),
                random.nextLong(),
                real,
                (float) real,
                BigDecimal.valueOf(random.nextInt(20_000), random.nextInt(20) - 5),
                random.nextBoolean(),
                Size.values()[random.nextInt(2)],
                new UUID(random.nextLong(), random.nextLong()),
                zoned.toLocalDate(),
                zoned.toLocalTime(),
                zoned.toLocalDateTime(),
                instant,
                zoned.toOffsetDateTime(),
                zoned,
                Duration.ofNanos(random.nextLong()),
                YearMonth.of(1900 + random.nextInt(200), 2),
                Year.of(random.nextInt(3000)));
    }

    private static String awkward(Random random) {
        return Io.randomText(random, random.nextInt(4), AWKWARD);
    }

    private <T> List<T> readBack(SaveFormat format, Class<T> type, Path path) throws IOException {
        return Io.read(
                switch (format) {
                    case CSV ->
                        CsvFiles.records(
                                Io.CONTEXT,
                                path.toString(),
                                type,
                                CsvOptions.defaults().withSplitSize(20_000));
                    case JSON ->
                        JsonFiles.values(
                                Io.CONTEXT,
                                path.toString(),
                                type,
                                TextOptions.defaults().withSplitSize(20_000));
                    default -> ObjectFiles.rows(Io.CONTEXT, path.toString(), type);
                });
    }

    @ParameterizedTest
    @EnumSource(names = {"CSV", "JSON", "OBJECTS"})
    void recordsOfEveryKindOfValue(SaveFormat format) throws IOException {
        Random random = new Random(7);
        List<Everything> rows =
                Stream.generate(() -> everything(random)).limit(400).toList();
        Path out = folder.resolve("out");
        for (SaveOptions options : List.of(SAVE, SAVE.withSingleFile(), SAVE.withCompression(Compression.GZIP))) {
            Io.save(out, format, options, List.of(), rows.subList(0, 1), rows.subList(1, 400));
            assertThat(readBack(format, Everything.class, out)).containsExactlyElementsOf(rows);
        }
        Io.save(
                out,
                format,
                SAVE.withFolderPerKey(),
                rows.stream().map(row -> Pair.of(row.flag(), row)).toList());
        assertThat(readBack(format, Everything.class, out.resolve("true")))
                .isEqualTo(rows.stream().filter(Everything::flag).toList());
    }

    @Test
    void mapsAndSingleColumnsOfAwkwardText() throws IOException {
        for (int seed = 0; seed < 400; seed++) {
            Random random = new Random(seed);
            List<String> keys = IntStream.rangeClosed(0, seed % 3)
                    .mapToObj(i -> awkward(random) + i + awkward(random))
                    .toList();
            List<Map<String, String>> maps = new ArrayList<>();
            for (int row = 0; row <= seed % 5; row++) {
                maps.add(keys.stream().collect(Collectors.toMap(key -> key, key -> awkward(random))));
            }
            Path out = folder.resolve("maps" + seed);
            Io.save(out, SaveFormat.CSV, SAVE.withSingleFile(), maps);
            assertThat(Io.read(CsvFiles.maps(Io.CONTEXT, out.toString(), CsvOptions.defaults())))
                    .as("seed %d", seed)
                    .isEqualTo(maps);

            List<Word> words =
                    maps.stream().map(map -> new Word(map.get(keys.get(0)))).toList();
            Io.save(folder.resolve("words" + seed), SaveFormat.CSV, SAVE.withSingleFile(), words);
            assertThat(readBack(SaveFormat.CSV, Word.class, folder.resolve("words" + seed)))
                    .as("seed %d", seed)
                    .isEqualTo(words);
        }
    }

    @Test
    void csvIsPlain() throws IOException {
        Path out = folder.resolve("out.csv");
        Io.save(out, SaveFormat.CSV, SAVE.withSingleFile(), List.of(Pair.of("=1+1", 2)), List.of(Pair.of("", null)));
        assertThat(Files.readString(out)).isEqualTo("key,value\n=1+1,2\n\"\",\n");
    }

    @Test
    void whatCsvCannotHoldIsRefused() {
        Map<List<?>, String> messages = Map.of(
                List.of(new Word(null)), "no values",
                List.of(Collections.singletonMap("a", null)), "no value for a",
                List.of(Pair.of("a", List.of())), "in the column value",
                List.of(new Word("\uD83D")), "surrogate",
                List.of(Map.of("a", 1), Map.of("b", 1)), "[a] and rows with [b]");
        messages.forEach(
                (rows, message) -> assertThatThrownBy(() -> Io.save(folder.resolve("out"), SaveFormat.CSV, SAVE, rows))
                        .isInstanceOf(InputException.class)
                        .hasMessageContaining(message));
    }

    @Test
    void aRowThatPrintsAnAddressIsNotSavedAsText() throws IOException {
        @SuppressWarnings("ArrayRecordComponent")
        record Sample(double[] features) {}
        Path target = folder.resolve("addresses");
        for (Object row :
                List.of(new Object(), Pair.of("a", new long[1]), Pair.of(1, List.of(new Sample(new double[1]))))) {
            assertThatThrownBy(() -> Io.save(target, SaveFormat.TEXT, SaveOptions.defaults(), List.of(row)))
                    .hasMessageContaining("does not print its content");
        }
        Io.save(target, SaveFormat.TEXT, SaveOptions.defaults(), List.of(Pair.of("[B@1b6d3586", 1)));
        assertThat(Io.lines(target)).containsExactly("([B@1b6d3586, 1)");
    }
}
