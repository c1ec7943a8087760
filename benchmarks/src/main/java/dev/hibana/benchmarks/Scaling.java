package dev.hibana.benchmarks;

import dev.hibana.benchmarks.yardstick.Logic;
import dev.hibana.benchmarks.yardstick.OnHibana;
import dev.hibana.benchmarks.yardstick.Rounds;
import dev.hibana.benchmarks.yardstick.Yardstick;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Times each yardstick workload on its input and on ten times that, as the yardstick does and in the same heap. */
public final class Scaling {
    private static final Jvm JVM = Jvm.withHeap("4g").withVariable("HIBANA_CLUSTER", "local");
    private static final int ROUNDS = 4;
    private static final int COPY_BYTES = 64 << 10;

    private Scaling() {}

    static void run(String[] chosen) throws Exception {
        System.out.printf("%-22s%16s%16s%8s%n", "seconds: warm (first)", "input", "10 times", "ratio");
        double once = 0;
        double tenTimes = 0;
        for (String workload : chosen.length > 0 ? List.of(chosen) : Yardstick.THROUGHPUT) {
            List<Rounds> rounds = compare(OnHibana.class, workload);
            once += rounds.get(0).warm();
            tenTimes += rounds.get(1).warm();
        }
        System.out.printf("%-22s%16.2f%16.2f%7.1fx%n", "together", once, tenTimes, tenTimes / once);
        compare(Scaling.class, "copy");
    }

    private static List<Rounds> compare(Class<?> program, String workload) throws Exception {
        Rounds once = Rounds.measure(JVM, program.getName(), workload, Workshop.yardstickData(1), ROUNDS);
        Rounds tenTimes = Rounds.measure(JVM, program.getName(), workload, Workshop.yardstickData(10), ROUNDS);
        System.out.printf("%-22s%16s%16s%7.1fx%n", workload, once, tenTimes, tenTimes.warm() / once.warm());
        return List.of(once, tenTimes);
    }

    /** Copies sort's input without Hibana, to show how the machine's own reading and writing scale. */
    public static void main(String[] arguments) throws Exception {
        Logic.time(arguments, (name, data, out) -> {
            Files.createDirectories(out);
            Logic.parts(data.resolve("records")).parallelStream()
                    .forEach(file -> copy(file, out.resolve(file.getFileName())));
            return out;
        });
    }

    /** Through a buffer, as {@link Files#copy} could leave the bytes in the kernel or merely share them. */
    private static void copy(Path from, Path to) {
        try (InputStream in = Files.newInputStream(from);
                OutputStream out = Files.newOutputStream(to)) {
            byte[] buffer = new byte[COPY_BYTES];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                out.write(buffer, 0, count);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
