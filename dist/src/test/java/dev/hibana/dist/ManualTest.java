package dev.hibana.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the README and the docs true to the code and to each other. */
class ManualTest {
    private static final Path README = Path.of("../README.md");
    private static final Pattern LINK = Pattern.compile("\\]\\((?!\\w+://)([^)#\\s]*)(?:#([^)]*))?\\)");

    @TempDir
    Path folder;

    @Test
    void theSamplesCompileAndRun() throws Exception {
        List<Sample> samples = new ArrayList<>();
        long fences = 0;
        for (Path page : pages()) {
            samples.addAll(Sample.on(page));
            fences += Files.readAllLines(page).stream()
                    .filter(line -> line.endsWith("```java"))
                    .count();
        }
        assertThat(samples).isNotEmpty().hasSize((int) fences);

        Path classes = Files.createDirectory(folder.resolve("classes"));
        String classPath = System.getProperty("java.class.path") + File.pathSeparator + classes;
        StringWriter errors = new StringWriter();
        boolean compiled = ToolProvider.getSystemJavaCompiler()
                .getTask(
                        errors,
                        null,
                        null,
                        List.of("--release", "17", "-proc:none", "-cp", classPath, "-d", classes.toString()),
                        null,
                        samples.stream().map(Sample::source).toList())
                .call();
        assertThat(compiled).as("The samples compile:%n%s", errors).isTrue();

        writeInputs();
        List<Sample> run = samples.stream().filter(Sample::isRun).toList();
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Duser.home=" + folder,
                "-cp",
                classPath,
                Runner.class.getName()));
        run.forEach(sample -> command.add(sample.mainClass() + " " + sample.comment("arguments")));
        String output = Commands.run(folder, command.toArray(String[]::new));
        for (Sample sample : run) {
            assertThat(output).containsIgnoringWhitespaces(sample.comment("prints") + "Ran " + sample.mainClass());
        }
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            for (MatchResult link :
                    LINK.matcher(Files.readString(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                if (!Files.exists(target)
                        || (link.group(2) != null && !anchorsOf(target).contains(link.group(2)))) {
                    broken.add(page + " " + link.group());
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        String readme = Files.readString(README);

        assertThat(pages()).allMatch(page -> page.equals(README) || readme.contains("(docs/" + page.getFileName()));
    }

    private void writeInputs() throws IOException {
        write("logs/app.log", "db ERROR disk full\nweb INFO started\ndb ERROR disk full\nweb ERROR timed out\n");
        write("books/a.txt", "to be or not to be\n");
        write("exports/a.csv", "region,day,amount,note\nnorth,2024-01-31,12.50,\n");
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text, UTF_8);
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
            return Stream.concat(
                            Stream.of(README),
                            docs.filter(page -> page.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    private static List<String> anchorsOf(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line ->
                        line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
                .toList();
    }

    /** Each argument is a main class and its own arguments, with spaces between. */
    static final class Runner {
        private Runner() {}

        public static void main(String[] programs) throws ReflectiveOperationException {
            for (String program : programs) {
                List<String> words = List.of(program.strip().split(" ", -1));
                Method main = Class.forName(words.get(0)).getMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) words.subList(1, words.size()).toArray(String[]::new));
                System.out.println("Ran " + words.get(0));
            }
        }
    }
}
