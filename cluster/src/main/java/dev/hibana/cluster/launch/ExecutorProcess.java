package dev.hibana.cluster.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.hibana.cluster.launch.ExecutorEvent.Exited;
import dev.hibana.cluster.launch.ExecutorEvent.Output;
import dev.hibana.cluster.launch.ExecutorEvent.Ready;
import dev.hibana.engine.threads.DaemonThreads;
import dev.hibana.net.Address;
import dev.hibana.net.Binding;
import dev.hibana.net.ByteStream;
import dev.hibana.net.Credentials;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One executor JVM that is a child of this process, from its scratch folder's making to its removal. */
public final class ExecutorProcess implements RunningExecutor {
    /**
     * How to start one.
     *
     * @param worksInScratch whether its working directory is its own scratch folder, and not that of this process
     */
    public record Launch(
            List<String> command,
            Credentials credentials,
            Binding binding,
            int cores,
            Path scratchParent,
            boolean worksInScratch) {}

    private static final Pattern READY_LINE = Pattern.compile(ExecutorBootstrap.READY + "(\\S+)\r?\n");
    private static final int START_SECONDS = 60;
    private static final int DRAIN_MILLIS = 2_000;
    private static final int LAST_WORDS_BYTES = 2_000;
    private static final int SIGNALLED = 128;

    private final Launch launch;
    private final Consumer<ExecutorEvent> events;
    private final OutputTail lastWords = new OutputTail(LAST_WORDS_BYTES);
    private final AtomicInteger delivering = new AtomicInteger();
    private volatile boolean ready;
    private @Nullable Process process;
    private @Nullable String killedBecause;

    /** Events come from several threads, and the consumer may block. */
    public ExecutorProcess(Launch launch, Consumer<ExecutorEvent> events) {
        this.launch = launch;
        this.events = events;
    }

    @Override
    public void run() {
        String reason;
        try (ScratchFolder scratch = ScratchFolder.createIn(launch.scratchParent())) {
            reason = supervise(scratch.path().toAbsolutePath());
        } catch (IOException e) {
            reason = "its process could not be started: " + e;
        } catch (InterruptedException e) {
            reason = "its parent process is stopping";
            kill(reason);
        }
        events.accept(new Exited(reason));
    }

    /** Runs the executor for a driver, and ends it when the driver's half of the stream ends or breaks. */
    public void runWhileOpen(ByteStream driver) {
        DaemonThreads.start("hibana-driver-watch", () -> {
            try {
                driver.in().transferTo(OutputStream.nullOutputStream());
                kill("its driver gave it back");
            } catch (IOException e) {
                kill("its driver is out of reach. " + e.getMessage());
            }
        });
        run();
    }

    @Override
    public synchronized void kill(String reason) {
        if (killedBecause == null && (process == null || process.isAlive())) {
            killedBecause = reason;
        }
        if (process != null && process.isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            // Process.destroyForcibly would also close the pipes, and lose what is still in them.
            process.toHandle().destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
    }

    /** A terminal sends Ctrl-C to a process's children too, but it is for the parent to say what it means. */
    private static List<String> deafToCtrlC(List<String> command) {
        List<String> ignoring = List.of("/bin/sh", "-c", "trap '' INT; exec \"$@\"", "executor");
        return Files.isExecutable(Path.of(ignoring.get(0)))
                ? Stream.concat(ignoring.stream(), command.stream()).toList()
                : command;
    }

    private String supervise(Path scratch) throws IOException, InterruptedException {
        Process child = new ProcessBuilder(deafToCtrlC(launch.command()))
                .directory(launch.worksInScratch() ? scratch.toFile() : null)
                .start();
        adopt(child);
        List<Thread> pumps = List.of(
                pump(child.getInputStream(), lines -> onStandardOutput(lines, child.pid())),
                pump(child.getErrorStream(), lines -> onOutput(true, lines)));
        try {
            ExecutorBootstrap.SETTINGS.write(
                    new ExecutorBootstrap.Settings(
                            launch.credentials().toPem(), launch.binding(), launch.cores(), scratch.toString()),
                    child.getOutputStream());
        } catch (IOException alreadyDead) {
            // Its exit status and output say why.
        }
        if (!child.waitFor(START_SECONDS, TimeUnit.SECONDS) && !ready) {
            kill("its process did not start in " + START_SECONDS + " s");
        }
        int status = child.waitFor();
        for (Thread pump : pumps) {
            // Waits for a slow reader of the output, but not for a process that a task left holding the pipe open.
            do {
                pump.join(DRAIN_MILLIS);
            } while (pump.isAlive() && delivering.get() > 0);
        }
        return describe(status);
    }

    private synchronized void adopt(Process child) {
        process = child;
        if (killedBecause != null) {
            kill(killedBecause);
        }
    }

    private synchronized String describe(int status) {
        if (killedBecause != null) {
            return killedBecause;
        }
        String how = status > SIGNALLED && status < SIGNALLED + 32
                ? "its process was killed by signal " + (status - SIGNALLED)
                : "its process exited with status " + status;
        String words = lastWords.text().strip();
        return words.isEmpty() ? how : how + ". Its last output:\n" + words;
    }

    private void onStandardOutput(byte[] lines, long pid) {
        if (!ready) {
            Matcher line = READY_LINE.matcher(new String(lines, ISO_8859_1));
            if (line.find()) {
                ready = true;
                events.accept(new Ready(Address.parse(line.group(1)), pid));
                onOutput(false, line.replaceFirst("").getBytes(ISO_8859_1));
                return;
            }
        }
        onOutput(false, lines);
    }

    private void onOutput(boolean standardError, byte[] lines) {
        // A JVM that cannot start says so on standard output; later, that stream carries only the user's data.
        if (standardError || !ready) {
            lastWords.add(lines);
        }
        if (lines.length > 0) {
            delivering.incrementAndGet();
            try {
                events.accept(new Output(standardError || !ready, lines));
            } finally {
                delivering.decrementAndGet();
            }
        }
    }

    private static Thread pump(InputStream pipe, Consumer<byte[]> chunks) {
        return DaemonThreads.start("hibana-executor-output", () -> {
            try (pipe) {
                LineChunks.pump(pipe, chunks);
            } catch (IOException closed) {
                // The process has gone, which is reported by the thread that waits for it.
            }
        });
    }
}
