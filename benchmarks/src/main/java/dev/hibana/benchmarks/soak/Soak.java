package dev.hibana.benchmarks.soak;

import dev.hibana.Hibana;
import dev.hibana.JobEvent;
import dev.hibana.benchmarks.Workshop;
import dev.hibana.cluster.local.LocalCluster;
import dev.hibana.cluster.master.MasterUrl;
import dev.hibana.fs.client.FileSystemClient;
import dev.hibana.fs.client.Mount;
import dev.hibana.fs.protocol.FileInfo;
import dev.hibana.fs.protocol.Origin;
import dev.hibana.fs.protocol.Reply;
import dev.hibana.net.Address;
import dev.hibana.net.Credentials;
import dev.hibana.net.Network;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Goes in rounds: a burst of traffic with kills in it, then a rest in which the cluster must mend and is measured. This
 * JVM is the driver. The master is killed only in the first half, so that it too lives long enough to show a leak.
 */
public final class Soak {
    private static final double AVERAGE_CORES = 0.45;

    /** Small, so that executors use their scratch folders. */
    private static final long MEMORY_BYTES = 32 << 20;

    private final Path folder;
    private final LocalCluster cluster;
    private final SplittableRandom random;
    private final Faults faults;
    private final Gauges gauges;
    private final Map<String, Integer> tally = new ConcurrentSkipListMap<>();

    private Soak(Path folder, long seed) throws IOException {
        this.folder = folder;
        this.cluster = new LocalCluster(folder);
        this.random = new SplittableRandom(seed);
        this.faults = new Faults(cluster, random.split());
        this.gauges = new Gauges(folder.resolve("histograms"));
    }

    /** Takes the minutes and the seed. The seed fixes the choices of each thread, but not their timing. */
    public static void main(String[] arguments) throws Exception {
        Duration length = Duration.ofMinutes(arguments.length > 0 ? Long.parseLong(arguments[0]) : 30);
        long seed = arguments.length > 1 ? Long.parseLong(arguments[1]) : new SplittableRandom().nextInt(1_000_000);
        Path folder = Workshop.emptyFolder("soak");
        System.out.println("Seed " + seed + "; the logs are in " + folder);
        new Soak(folder, seed).run(length);
        System.out.println("Passed");
    }

    private void run(Duration length) throws Exception {
        Address master = faults.startWhatIsDown();
        Runtime.getRuntime().addShutdownHook(new Thread(this::stopCluster));
        try (Network network = new Network(Credentials.load(cluster.credentialsFolder()));
                Mount mount = new Mount(network, List.of(master), Origin.OUTSIDE)) {
            try (Hibana hibana = Hibana.builder()
                    .cluster(MasterUrl.of(master))
                    .credentialsFolder(cluster.credentialsFolder())
                    .scratchFolder(Files.createDirectories(folder.resolve("driver/scratch")))
                    .memory(MEMORY_BYTES)
                    .listener(this::countTasks)
                    .open()) {
                goRound(length, hibana, MasterUrl.of(master), mount.client());
            }
            List<String> grown = gauges.report();
            requireNothingLeft(mount.client());
            Check.same(grown, List.of(), "What has grown");
        }
    }

    private void goRound(Duration length, Hibana hibana, String url, FileSystemClient files) throws Exception {
        List<Traffic> traffic = List.of(
                new JobTraffic(hibana, url + "/saved", random.split()),
                new Iteration(hibana, random.split()),
                new FileTraffic(files, "/traffic/a", random.split()),
                new FileTraffic(files, "/traffic/b", random.split()));
        new Burst(traffic, this::count).finish();
        CpuMeter meter = new CpuMeter();
        for (int round = 1; meter.elapsed().compareTo(length) < 0; round++) {
            Burst burst = new Burst(traffic, this::count);
            List<String> killed;
            try {
                killed = faults.strike(meter.elapsed().compareTo(length.dividedBy(2)) < 0, meter);
                burst.finish();
            } finally {
                burst.abandon();
            }
            killed.forEach(this::count);
            settle(hibana, files);
            while (meter.averageCores() > AVERAGE_CORES) {
                Thread.sleep(1_000);
            }
            measure(round, files);
            System.out.printf("%4d s, round %d: %s%n", meter.elapsed().toSeconds(), round, killed);
        }
        System.out.printf("%s%n%.2f cores on average%n", tally, meter.averageCores());
    }

    private void settle(Hibana hibana, FileSystemClient files) throws Exception {
        // Datasets are freed once the collector has found them unreachable, and the next job passes that on.
        System.gc();
        Check.same(hibana.range(0, 100, Faults.NODES).count(), 100L, "A count");
        files.emptyTrash();
        Check.eventually("every chunk has its replicas", () -> files.check("/").isWhole());
    }

    private void measure(int round, FileSystemClient files) throws IOException, InterruptedException {
        gauges.sample("driver", ProcessHandle.current(), round);
        gauges.sample("master", faults.master(), round);
        gauges.sample("node", faults.sparedNode(), round);
        for (ProcessHandle executor : faults.sparedNode().children().toList()) {
            gauges.sample("executor", executor, round);
        }
        gauges.sample("all scratch folders, KiB", 1_024, scratchBytes() >> 10);
        Reply.Health all = files.check("/");
        gauges.sample(
                "files and folders of jobs",
                10,
                all.files() + all.folders() - files.check("/traffic").files());
    }

    private void requireNothingLeft(FileSystemClient files) throws Exception {
        Check.eventually("the scratch folders are empty", () -> scratchBytes() == 0);
        Check.same(files.check("/.hibana").files(), 0L, "Files of checkpoints after closing");
        for (FileInfo top : files.list("/", "")) {
            files.deleteForGood("/" + top.name(), true);
        }
        files.emptyTrash();
        Check.eventually("no chunk is left on any disk", () -> Gauges.bytesIn(folder, ".chunk") == 0);
    }

    private long scratchBytes() throws IOException {
        long bytes = Gauges.bytesIn(folder.resolve("driver/scratch"), "");
        for (int node = 1; node <= Faults.NODES; node++) {
            bytes += Gauges.bytesIn(folder.resolve("node-" + node + "/scratch"), "");
        }
        return bytes;
    }

    private void countTasks(JobEvent event) {
        if (event instanceof JobEvent.TaskEnded task) {
            count("tasks " + task.outcome().name().toLowerCase(Locale.ROOT));
            if (task.outcome() == JobEvent.Outcome.FAILED) {
                System.out.println("A task failed: " + task.problem());
            }
        }
    }

    private void count(String what) {
        tally.merge(what, 1, Integer::sum);
    }

    private void stopCluster() {
        try {
            cluster.down();
        } catch (IOException | InterruptedException e) {
            System.err.println("Cannot stop the cluster in " + folder + ": " + e);
        }
    }
}
