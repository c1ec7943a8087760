package dev.hibana.engine.operators;

import dev.hibana.HibanaException;
import dev.hibana.engine.memory.Blob;
import dev.hibana.engine.memory.DataLostException;
import dev.hibana.engine.pipeline.TaskCancelledException;
import dev.hibana.engine.pipeline.Workspace;
import dev.hibana.engine.threads.DaemonThreads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A running command, with a thread to feed it, one to keep the end of its errors, and one to stop it on demand. */
final class PipedProcess implements AutoCloseable {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int ERROR_CHARACTERS = 1000;

    private final List<String> command;
    private final Workspace workspace;
    private final Process process;
    private final BufferedReader output;
    private final Thread feeder;
    private final Thread errorReader;
    private volatile String errors = "";
    private volatile @Nullable DataLostException inputFailure;

    PipedProcess(List<String> command, Blob input, Workspace workspace) {
        this.command = command;
        this.workspace = workspace;
        try {
            process = new ProcessBuilder(command).start();
        } catch (IOException e) {
            throw new HibanaException(String.valueOf(e.getMessage()), e);
        }
        output = new BufferedReader(
                new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8.newDecoder()));
        feeder = start(() -> feed(input));
        errorReader = start(this::readErrors);
        start(this::stopIfCancelled);
    }

    /** Returns null once the command has ended well. */
    @Nullable
    String nextLine() {
        try {
            String line = output.readLine();
            if (line == null) {
                requireSuccess();
            }
            return line;
        } catch (CharacterCodingException e) {
            throw new HibanaException("The command " + command + " printed bytes that are not UTF-8", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new HibanaException("Interrupted while waiting for " + command, e);
        }
    }

    @Override
    public void close() throws IOException {
        kill();
        output.close();
    }

    private void requireSuccess() throws InterruptedException {
        int status = process.waitFor();
        workspace.checkCancelled();
        feeder.join();
        if (inputFailure != null) {
            throw inputFailure;
        }
        if (status != 0) {
            errorReader.join(1000);
            throw new HibanaException(
                    ("The command " + command + " ended with status " + status + ". " + errors).strip());
        }
    }

    private void feed(Blob input) {
        byte[] buffer = new byte[BUFFER_BYTES];
        try (OutputStream stdin = process.getOutputStream()) {
            for (long at = 0; at < input.length(); at += buffer.length) {
                int count = (int) Math.min(buffer.length, input.length() - at);
                input.read(at, buffer, 0, count);
                stdin.write(buffer, 0, count);
            }
        } catch (DataLostException e) {
            inputFailure = e;
        } catch (IOException ignored) {
            // A command such as head may stop reading; its exit status says whether that was a failure.
        }
    }

    private void readErrors() {
        char[] buffer = new char[ERROR_CHARACTERS];
        try (BufferedReader stderr = process.errorReader(StandardCharsets.UTF_8)) {
            for (int count = stderr.read(buffer); count >= 0; count = stderr.read(buffer)) {
                String text = errors + new String(buffer, 0, count);
                errors = text.substring(Math.max(0, text.length() - ERROR_CHARACTERS));
            }
        } catch (IOException ignored) {
            // The process was killed, and nobody will ask for its errors.
        }
    }

    private void stopIfCancelled() {
        try {
            while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
                workspace.checkCancelled();
            }
        } catch (TaskCancelledException | InterruptedException e) {
            kill();
        }
    }

    private void kill() {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    private static Thread start(Runnable work) {
        return DaemonThreads.start("hibana-pipe", work);
    }
}
