package dev.hibana.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hibana.spi.RunEnd;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * A standard output that ends the job when it cannot be written. The JVM's own ignores errors, so a job would run on
 * after {@code | head} had gone, or report success on a full disk.
 */
final class StandardOutput extends OutputStream {
    /** What a shell reports for a command ended by SIGPIPE. */
    private static final int CLOSED_PIPE = 141;

    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private boolean failed;

    private StandardOutput() {}

    static void install() {
        System.setOut(new PrintStream(new BufferedOutputStream(new StandardOutput()), true, UTF_8));
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (failed) {
            return;
        }
        try {
            out.write(bytes, offset, length);
        } catch (IOException failure) {
            failed = true;
            RunEnd.failed();
            // Not from this thread, which holds the stream's lock: a shutdown hook may want to print.
            Thread exit = new Thread(() -> System.exit(report(failure)));
            exit.setDaemon(false);
            exit.start();
        }
    }

    private static int report(IOException failure) {
        if ("Broken pipe".equals(failure.getMessage())) {
            return CLOSED_PIPE;
        }
        System.err.println("hibana: Cannot write to standard output: " + failure.getMessage());
        return Failures.FAILED;
    }
}
