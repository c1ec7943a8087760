package dev.hibana.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Runs commands that must succeed, with this JDK and none of the caller's Hibana or Hadoop settings. */
final class Commands {
    private Commands() {}

    /** Returns what the command wrote to both streams. */
    static String run(Path folder, String... command) throws IOException, InterruptedException {
        Path output = Files.createTempFile(folder, ".output", "");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("(HIBANA|HADOOP)_.*|.*JAVA.*_OPTIONS"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Process process = builder.start();
        try {
            boolean succeeded = process.waitFor(4, TimeUnit.MINUTES) && process.exitValue() == 0;
            String text = Files.readString(output);
            assertThat(succeeded)
                    .as("%s succeeds. It said:%n%s", command[0], text)
                    .isTrue();
            return text;
        } finally {
            process.destroyForcibly();
        }
    }
}
