package dev.hibana.cluster.launch;

import dev.hibana.spi.Services;
import java.util.ServiceLoader;

/** A system that runs executors in containers, such as YARN. Its module offers it to {@link ServiceLoader}. */
public interface ContainerPlatform {
    /** What its cluster URLs have before the first colon. */
    String scheme();

    /**
     * As {@link ExecutorProvider#open}.
     *
     * @throws IllegalArgumentException if the URL is malformed
     * @throws dev.hibana.HibanaException if the platform cannot be reached, or refuses the application
     */
    ExecutorProvider open(String url, ExecutorSpec spec, ExecutorListener listener);

    /** Those on the class path. Making one must not load its platform's client. */
    static Iterable<ContainerPlatform> installed() {
        return Services.load(ContainerPlatform.class, ContainerPlatform.class.getClassLoader());
    }
}
