package dev.hibana.benchmarks.soak;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The processor time of this process and those below it, including those that have ended since they were last read. */
final class CpuMeter {
    private final Map<Long, Long> millisByProcess = new HashMap<>();
    private final long startNanos = System.nanoTime();
    private final long startMillis = read();

    long read() {
        ProcessHandle self = ProcessHandle.current();
        Stream.concat(Stream.of(self), self.descendants())
                .forEach(process -> process.info()
                        .totalCpuDuration()
                        .ifPresent(time -> millisByProcess.put(process.pid(), time.toMillis())));
        return millisByProcess.values().stream().mapToLong(Long::longValue).sum();
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    double averageCores() {
        return (read() - startMillis) / (double) elapsed().toMillis();
    }
}
