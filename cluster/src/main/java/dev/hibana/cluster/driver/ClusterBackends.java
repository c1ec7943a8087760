package dev.hibana.cluster.driver;

import dev.hibana.Hibana;
import dev.hibana.cluster.launch.ContainerPlatform;
import dev.hibana.engine.jobs.Backend;
import dev.hibana.engine.jobs.BackendProvider;
import dev.hibana.engine.jobs.DriverParts;
import java.util.HashSet;
import java.util.Set;

/** Lets {@link Hibana#connect} take {@code processes://N}, {@code hibana://host:port} and each platform's URLs. */
public final class ClusterBackends implements BackendProvider {
    @Override
    public Set<String> schemes() {
        Set<String> schemes = new HashSet<>(Set.of("processes", "hibana"));
        ContainerPlatform.installed().forEach(platform -> schemes.add(platform.scheme()));
        return schemes;
    }

    @Override
    public Backend open(DriverParts driver) {
        return new RemoteBackend(driver);
    }
}
