package dev.hibana.kubernetes;

import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.StreamSupport;
import org.snakeyaml.engine.v2.api.ConstructNode;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Reads the one partial Pod that a YAML or JSON file holds. */
final class PodTemplateFile {
    /** No field of a Pod is a fraction, so 1.10 is a version or a quantity, and must not become 1.1. */
    private static final ConstructNode AS_WRITTEN = node -> ((ScalarNode) node).getValue();

    private PodTemplateFile() {}

    /** @throws IllegalArgumentException with the reason, if the file holds something else */
    static Map<?, ?> read(Path file) throws IOException {
        List<Object> documents = documentsOf(file);
        if (documents.size() != 1) {
            throw new IllegalArgumentException(
                    documents.isEmpty()
                            ? "it is empty"
                            : "it holds " + documents.size() + " documents, and not one Pod");
        }
        if (!(documents.get(0) instanceof Map<?, ?> template)) {
            throw new IllegalArgumentException("it should hold a Pod's fields, such as spec");
        }
        template.forEach((key, value) -> {
            if (value == null) {
                throw new IllegalArgumentException("its " + key + " is empty");
            }
            if ("kind".equals(key) && !value.equals("Pod")) {
                throw new IllegalArgumentException("its kind is '" + value + "', and not 'Pod'");
            }
        });
        return template;
    }

    private static List<Object> documentsOf(Path file) throws IOException {
        Load yaml = new Load(LoadSettings.builder()
                .setLabel(file.toString())
                .setTagConstructors(Map.of(Tag.FLOAT, AS_WRITTEN))
                .build());
        return StreamSupport.stream(yaml.loadAllFromString(textOf(file)).spliterator(), false)
                .filter(Objects::nonNull)
                .toList();
    }

    /** JSON is YAML, but for the tabs that may indent it. */
    private static String textOf(Path file) throws IOException {
        StringWriter read = new StringWriter();
        try (Reader in = new YamlUnicodeReader(Files.newInputStream(file))) {
            in.transferTo(read);
        }
        String text = read.toString();
        return text.stripLeading().startsWith("{") ? text.replace('\t', ' ') : text;
    }
}
