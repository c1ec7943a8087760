package dev.hibana.kubernetes;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files of {@code deploy/}. */
final class Manifests {
    static final Path FOLDER = Path.of("..", "deploy");

    private Manifests() {}

    static List<HasMetadata> read(String file) {
        try {
            return Stream.of(Files.readString(FOLDER.resolve(file)).split("(?m)^---$"))
                    .map(document -> new KubernetesSerialization().<HasMetadata>unmarshal(document))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> T find(String file, Class<T> kind) {
        return read(file).stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .findFirst()
                .orElseThrow();
    }
}
