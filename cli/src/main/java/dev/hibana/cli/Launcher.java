package dev.hibana.cli;

import dev.hibana.HibanaException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the {@code ./hibana} script tells this JVM, and how this JVM answers. */
final class Launcher {
    private Launcher() {}

    /** The library's jars, as a class path. */
    static String library() {
        return property("hibana.library");
    }

    /** The jars of a module, as a class path. In a checkout, the script builds it if need be. */
    static String jarsOf(String module) throws IOException {
        Process script = new ProcessBuilder(property("hibana.script"), "--jars-of", module)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String jars = new String(script.getInputStream().readAllBytes(), nativeCharset());
        if (script.onExit().join().exitValue() != 0) {
            throw new HibanaException("This needs the module " + module + ", which could not be had.");
        }
        return jars.strip();
    }

    /** A private, temporary folder. It outlives this JVM only if it holds {@link #classFolder()}. */
    static Path handoverFolder() {
        return Path.of(property("hibana.handover"));
    }

    /** The width of the terminal that both output streams go to, or 0 if they do not. */
    static int columns() {
        return Integer.getInteger("hibana.columns", 0);
    }

    static Path classFolder() {
        return handoverFolder().resolve("classes");
    }

    /** Has the script become this command once this JVM has ended. */
    static void handOver(List<String> command) throws IOException {
        Files.write(handoverFolder().resolve("command"), (String.join("\0", command) + "\0").getBytes(nativeCharset()));
    }

    private static Charset nativeCharset() {
        return Charset.forName(System.getProperty("native.encoding"));
    }

    private static String property(String name) {
        String value = System.getProperty(name);
        if (value == null) {
            throw new IllegalStateException("Start this through the hibana script, which sets " + name);
        }
        return value;
    }
}
