package dev.hibana.benchmarks.yardstick;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Seeded inputs that are laid out like the yardstick's, but hold less convenient keys. */
final class ShapeData {
    private static final int WORDS = 500_000;
    private static final int CUSTOMERS = 1_000_000;
    private static final String SITE = "https://www.example.org/encyclopedia/articles/";

    private ShapeData() {}

    /** Words and sort keys of about 55 characters, of which the first 46 are the same. */
    static void longStrings(Path folder) throws IOException {
        strings(folder, 500_000, letters -> SITE + letters);
    }

    /** Cyrillic in place of each letter. */
    static void nonAscii(Path folder) throws IOException {
        strings(
                folder,
                1_000_000,
                letters -> letters.chars()
                        .mapToObj(letter -> Character.toString(letter - 'a' + 0x430))
                        .collect(Collectors.joining()));
    }

    /** One key has half of the rows, and the others follow Zipf's law. */
    static void skewed(Path folder) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        IntSupplier key = () -> random.nextBoolean() ? 0 : Data.zipf(random, CUSTOMERS);
        Data.write(
                folder.resolve("customers"),
                CUSTOMERS,
                (i, line) -> line.append(i)
                        .append(',')
                        .append(Data.letters(random, 12))
                        .append(",C")
                        .append(Data.zipf(random, 200)));
        Data.write(
                folder.resolve("orders"),
                5_000_000,
                (i, line) -> line.append(i)
                        .append(',')
                        .append(key.getAsInt())
                        .append(',')
                        .append(random.nextInt(100_000)));
        Data.write(
                folder.resolve("links"),
                5_000_000,
                (i, line) -> line.append(random.nextInt(CUSTOMERS)).append(' ').append(key.getAsInt()));
    }

    private static void strings(Path folder, int lines, UnaryOperator<String> spell) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        String[] words = new String[WORDS];
        Arrays.setAll(words, i -> spell.apply(Data.letters(random, 2 + (int) Math.log(i + 1) / 2 + random.nextInt(3))));
        Data.write(folder.resolve("text"), lines, (i, line) -> {
            for (int word = 0; word < 12; word++) {
                line.append(word == 0 ? "" : " ").append(words[Data.zipf(random, WORDS)]);
            }
        });
        Data.write(
                folder.resolve("records"), 2_000_000, (i, line) -> line.append(spell.apply(Data.letters(random, 40))));
    }
}
