package dev.hibana.cluster.launch;

import dev.hibana.net.Binding;
import dev.hibana.net.Credentials;
import dev.hibana.net.Network;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** {@code processes://N}: keeps N children of this JVM alive, with credentials that exist only in memory. */
final class ProcessProvider implements ExecutorProvider {
    static final String SCHEME = "processes:";

    private static final int MAX_EXECUTORS = 256;
    private static final int START_ATTEMPTS = 3;

    private final ExecutorSpec spec;
    private final ExecutorListener listener;
    private final JvmCommand command;
    private final Roster roster;
    private final Credentials credentials = Credentials.generate();
    private final AtomicBoolean failed = new AtomicBoolean();
    private final Network network;

    ProcessProvider(int count, ExecutorSpec spec, ExecutorListener listener) {
        this.spec = spec;
        this.listener = listener;
        this.command = JvmCommand.likeThisJvm(spec.mainClass());
        this.roster = new Roster(listener);
        this.network = new Network(credentials);
        int cores = Runtime.getRuntime().availableProcessors();
        for (int place = 0; place < count; place++) {
            start(Math.max(1, cores / count + (place < cores % count ? 1 : 0)), 1);
        }
    }

    static int parseCount(String url) {
        int count = url.matches(SCHEME + "//\\d{1,9}") ? Integer.parseInt(url.substring(SCHEME.length() + 2)) : 0;
        if (count < 1 || count > MAX_EXECUTORS) {
            throw new IllegalArgumentException(
                    "'" + url + "' should be processes://N, with N from 1 to " + MAX_EXECUTORS);
        }
        return count;
    }

    private void start(int cores, int attempt) {
        List<String> words = command.with(cores, spec.heapBytes(), JvmCommand.regionalProperties());
        ExecutorProcess.Launch launch =
                new ExecutorProcess.Launch(words, credentials, Binding.loopback(), cores, spec.scratchParent(), false);
        roster.add(
                "localhost", "default", cores, events -> new ExecutorProcess(launch, events), (hadStarted, reason) -> {
                    if (hadStarted || attempt < START_ATTEMPTS) {
                        start(cores, hadStarted ? 1 : attempt + 1);
                    } else if (failed.compareAndSet(false, true)) {
                        listener.failed("An executor failed to start " + START_ATTEMPTS + " times: " + reason);
                    }
                });
    }

    @Override
    public Network network() {
        return network;
    }

    @Override
    public void want(int slots) {
        // No one else is waiting for these cores.
    }

    @Override
    public void kill(String executor, String reason) {
        roster.kill(executor, reason);
    }

    @Override
    public void close() {
        roster.close();
        network.close();
    }
}
