package dev.hibana.benchmarks.soak;

import dev.hibana.benchmarks.Jvm;
import dev.hibana.cluster.local.Daemon;
import dev.hibana.cluster.local.LocalCluster;
import dev.hibana.net.Address;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Starts the cluster, kills its processes and starts them again. The first node and its executor are always spared. */
final class Faults {
    static final int NODES = 4;

    /** Past the 30 seconds after which a node's chunks are copied elsewhere. */
    private static final int LONG_OUTAGE_MILLIS = 35_000;

    private final LocalCluster cluster;
    private final SplittableRandom random;
    private final List<String> hibana;

    Faults(LocalCluster cluster, SplittableRandom random) throws IOException {
        this.cluster = cluster;
        this.random = random;
        this.hibana = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-cp",
                Jvm.withHeap("256m").inModule("hibana-cli").classPath(),
                "dev.hibana.cli.Main");
    }

    Address startWhatIsDown() throws IOException, InterruptedException {
        return cluster.up(new LocalCluster.Layout(NODES, 2, 1, 256 << 20), hibana);
    }

    ProcessHandle master() throws IOException {
        return daemon(0);
    }

    ProcessHandle sparedNode() throws IOException {
        return daemon(1);
    }

    /** Kills at most two nodes, so that each chunk keeps a replica, and returns what it killed. */
    List<String> strike(boolean masterToo, CpuMeter meter) throws IOException, InterruptedException {
        Thread.sleep(random.nextInt(500, 3_000));
        List<String> killed = new ArrayList<>();
        int first = random.nextInt(NODES - 1);
        int victims = random.nextInt(1, 3);
        for (int i = 0; i < victims; i++) {
            meter.read();
            killed.add(killOn(daemon(2 + (first + i) % (NODES - 1))));
            Thread.sleep(random.nextBoolean() ? 0 : random.nextInt(2_000));
        }
        boolean master = masterToo && random.nextBoolean();
        if (master) {
            kill(master());
            killed.add("masters killed");
        }
        Thread.sleep(!master && random.nextInt(12) == 0 ? LONG_OUTAGE_MILLIS : random.nextInt(3_000));
        startWhatIsDown();
        return killed;
    }

    private String killOn(ProcessHandle node) {
        List<ProcessHandle> executors = node.children().toList();
        int choice = random.nextInt(4);
        if (choice <= 1 && !executors.isEmpty()) {
            executors.forEach(ProcessHandle::destroyForcibly);
            return "executors killed";
        }
        kill(node);
        if (choice == 2) {
            return "nodes killed";
        }
        executors.forEach(ProcessHandle::destroyForcibly);
        return "nodes killed with their executors";
    }

    private static void kill(ProcessHandle daemon) {
        daemon.destroyForcibly();
        daemon.onExit().join();
    }

    private ProcessHandle daemon(int number) throws IOException {
        Daemon daemon = cluster.daemons().get(number);
        return daemon.process()
                .orElseThrow(() -> new AssertionError(daemon.name() + " died by itself; see " + daemon.log()));
    }
}
