package dev.hibana.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hibana.engine.jobs.BackendProvider;
import dev.hibana.spi.Services;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Shading keeps one of several service files with the same name. */
class ServiceFilesTest {
    private static final String USERS_MAY_OFFER = BackendProvider.class.getName();

    private final ClassLoader withoutServiceFiles = new ClassLoader(ServiceFilesTest.class.getClassLoader()) {
        @Override
        public Enumeration<URL> getResources(String name) {
            return Collections.emptyEnumeration();
        }
    };

    @Test
    void providersThatMayShareAFileNameAreFoundWithoutTheirFiles() throws Exception {
        Map<String, List<Path>> files = serviceFiles();
        files.entrySet()
                .removeIf(service -> service.getValue().size() == 1 && !USERS_MAY_OFFER.equals(service.getKey()));

        assertThat(files).isNotEmpty();
        for (Map.Entry<String, List<Path>> service : files.entrySet()) {
            List<String> listed = new ArrayList<>();
            for (Path file : service.getValue()) {
                listed.addAll(Files.readAllLines(file));
            }
            assertThat(Services.load(Class.forName(service.getKey()), withoutServiceFiles).stream()
                            .map(provider -> provider.getClass().getName()))
                    .containsExactlyInAnyOrderElementsOf(listed);
        }
    }

    private static Map<String, List<Path>> serviceFiles() throws IOException {
        Map<String, List<Path>> files = new TreeMap<>();
        for (Path module : childrenOf(Path.of(".."))) {
            for (Path file : childrenOf(module.resolve("src/main/resources/META-INF/services"))) {
                files.computeIfAbsent(file.getFileName().toString(), name -> new ArrayList<>())
                        .add(file);
            }
        }
        return files;
    }

    private static List<Path> childrenOf(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(folder)) {
            return children.toList();
        }
    }
}
