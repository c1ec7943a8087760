package dev.hibana.benchmarks.yardstick;

import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;

/** Writes the seeded inputs. Usage: {@code Data DIR SCALE SEED}. */
public final class Data {
    private static final int FILES = 8;

    public static void main(String[] args) throws IOException {
        Path dir = Path.of(args[0]);
        double scale = Double.parseDouble(args[1]);
        SplittableRandom random = new SplittableRandom(Long.parseLong(args[2]));
        String[] words = new String[500_000];
        for (int i = 0; i < words.length; i++) {
            words[i] = letters(random, 2 + (int) Math.log(i + 1) / 2 + random.nextInt(3));
        }
        int customers = (int) (2_000_000 * scale);
        int pages = (int) (500_000 * scale);

        write(dir.resolve("text"), (long) (5_000_000 * scale), (i, line) -> {
            for (int w = 0; w < 12; w++) {
                line.append(w == 0 ? "" : " ").append(words[zipf(random, words.length)]);
            }
        });
        write(
                dir.resolve("records"),
                (long) (5_000_000 * scale),
                (i, line) -> line.append(letters(random, 10))
                        .append(String.valueOf(i + 1_000_000_000L).repeat(9), 0, 89));
        write(
                dir.resolve("customers"),
                customers,
                (i, line) -> line.append(i)
                        .append(',')
                        .append(letters(random, 12))
                        .append(",C")
                        .append(zipf(random, 200)));
        write(
                dir.resolve("orders"),
                (long) (10_000_000 * scale),
                (i, line) -> line.append(i)
                        .append(',')
                        .append(random.nextInt(customers))
                        .append(',')
                        .append(random.nextInt(100_000)));
        write(
                dir.resolve("links"),
                (long) (5_000_000 * scale),
                (i, line) -> line.append(random.nextInt(pages))
                        .append(' ')
                        .append(random.nextBoolean() ? zipf(random, pages) : random.nextInt(pages)));
        write(dir.resolve("points"), (long) (2_000_000 * scale), (i, line) -> {
            int cluster = random.nextInt(Logic.CLUSTERS);
            line.append(cluster % 2 == 0 ? 1 : -1);
            for (int d = 0; d < Logic.DIMENSIONS; d++) {
                line.append(' ').append(Math.round((random.nextGaussian() + (d == cluster ? 3 : 0)) * 1000) / 1000.0);
            }
        });
    }

    static int zipf(SplittableRandom random, int n) {
        return (int) Math.pow(n, random.nextDouble()) - 1;
    }

    static String letters(SplittableRandom random, int length) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) {
            chars[i] = (char) ('a' + random.nextInt(26));
        }
        return new String(chars);
    }

    static void write(Path dir, long lines, BiConsumer<Long, StringBuilder> fill) throws IOException {
        Files.createDirectories(dir);
        StringBuilder line = new StringBuilder();
        for (int file = 0; file < FILES; file++) {
            try (BufferedWriter out = Files.newBufferedWriter(dir.resolve("part-" + file + ".txt"))) {
                for (long i = lines * file / FILES; i < lines * (file + 1) / FILES; i++) {
                    line.setLength(0);
                    fill.accept(i, line);
                    out.append(line).append('\n');
                }
            }
        }
    }
}
