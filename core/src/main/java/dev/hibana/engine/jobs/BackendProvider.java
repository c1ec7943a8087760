package dev.hibana.engine.jobs;

import dev.hibana.HibanaException;
import dev.hibana.spi.Services;
import java.util.ServiceLoader;
import java.util.Set;

/** Supplies the backend for some cluster URLs. Found by {@link ServiceLoader}. */
public interface BackendProvider {
    /** The URL schemes that this serves, such as {@code processes}. */
    Set<String> schemes();

    /** Makes a backend for the URL in the driver's settings. A bad URL may be refused here or when it starts. */
    Backend open(DriverParts driver);

    /**
     * Finds the provider for a URL.
     *
     * @throws HibanaException if the module that has it is missing
     * @throws IllegalArgumentException if the URL names no known kind of cluster
     */
    static BackendProvider find(String url) {
        String scheme = url.split(":", 2)[0];
        for (BackendProvider provider : Services.load(BackendProvider.class, BackendProvider.class.getClassLoader())) {
            if (provider.schemes().contains(scheme)) {
                return provider;
            }
        }
        String module = switch (scheme) {
            case "processes", "hibana" -> "cluster";
            case "yarn" -> "yarn";
            case "k8s" -> "kubernetes";
            default ->
                throw new IllegalArgumentException("Unknown cluster '" + url
                        + "'. Use local, processes://N, hibana://host:port, yarn or k8s://CONTEXT.");
        };
        throw new HibanaException("To run on " + url + ", add the dependency dev.hibana:hibana-" + module
                + (module.equals("cluster") ? "." : ", or give the hibana command --with " + module + "."));
    }
}
