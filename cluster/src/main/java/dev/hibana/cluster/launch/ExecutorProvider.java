package dev.hibana.cluster.launch;

import dev.hibana.net.Credentials;
import dev.hibana.net.Network;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A source of executor JVMs for one application. Each listens, and the driver dials it. Thread-safe. */
public interface ExecutorProvider extends AutoCloseable {
    /**
     * Starts to provide executors. The listener may be called before this returns.
     *
     * @param url {@code processes://N}, {@code hibana://host:port}, or that of a {@link ContainerPlatform}
     * @param credentialsFolder those of a master's cluster, or null for the default
     * @throws IllegalArgumentException if the URL is none of these
     * @throws dev.hibana.HibanaException if there are no credentials, or the master cannot be reached
     */
    static ExecutorProvider open(
            String url, @Nullable Path credentialsFolder, ExecutorSpec spec, ExecutorListener listener) {
        for (ContainerPlatform platform : ContainerPlatform.installed()) {
            if (url.split(":", 2)[0].equals(platform.scheme())) {
                return platform.open(url, spec, listener);
            }
        }
        return url.startsWith(ProcessProvider.SCHEME)
                ? new ProcessProvider(ProcessProvider.parseCount(url), spec, listener)
                : MasterProvider.open(
                        url,
                        credentialsFolder == null ? Credentials.defaultFolder() : credentialsFolder,
                        spec,
                        listener);
    }

    /** The network on which the executors can be dialled. It closes with this provider. */
    Network network();

    /**
     * Says how many tasks the application could use a core for: the unfinished tasks of its jobs, or 0 when it is idle.
     * It starts at 0, and is cheap to call at every change. {@code processes://N} keeps its N executors regardless.
     */
    void want(int slots);

    /** Says, before {@link #want} grows, how many of a sample of the waiting tasks each host has the input of. */
    default void inputIsOn(Map<String, Integer> tasksByHost) {}

    /**
     * Ends an executor, even a frozen one, and so also gives it back. {@link ExecutorListener#exited} follows with this
     * reason, and a new executor if one is still wanted. Does not wait, and ignores an executor that has gone.
     */
    void kill(String executor, String reason);

    /** Ends the executors, and waits briefly for their last output, which is all that the listener still hears. */
    @Override
    void close();
}
