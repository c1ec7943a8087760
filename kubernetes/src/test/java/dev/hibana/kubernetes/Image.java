package dev.hibana.kubernetes;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stands in for a container image.
 *
 * @param paths where on this machine to find what the image has at a path
 */
record Image(Map<String, String> paths, List<String> entryPoint, Map<String, String> environment) {
    /** Has Hibana's library, and neither the tests nor the Kubernetes client. */
    static Image ofClassPath() {
        String library = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.matches(".*(fabric8|test-classes|-tests\\.jar).*"))
                .collect(Collectors.joining(File.pathSeparator));
        return new Image(Map.of("/opt/hibana/lib/*", library), List.of(), Map.of());
    }
}
