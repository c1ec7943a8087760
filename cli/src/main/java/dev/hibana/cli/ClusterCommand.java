package dev.hibana.cli;

import dev.hibana.cluster.local.LocalCluster;
import dev.hibana.cluster.master.MasterUrl;
import dev.hibana.net.Address;
import dev.hibana.net.Credentials;
import dev.hibana.ui.daemon.Metrics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "cluster",
        description = "Run a cluster on this machine, or make credentials for one on several.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            ClusterCommand.Up.class,
            ClusterStatusCommand.class,
            ClusterCommand.Down.class,
            ClusterCommand.Init.class,
            ClusterCommand.MetricsToken.class
        })
final class ClusterCommand {
    @Command(
            name = "up",
            description = "Start a master and nodes on this machine, and print the URL.",
            sortOptions = false)
    static final class Up implements ClusterAction {
        private static final long LEAST_MEMORY_BYTES = 64 << 20;

        @Option(
                names = "--dir",
                paramLabel = "DIR",
                required = true,
                description = "Holds the cluster's credentials, logs and files.")
        private Path folder = Path.of("");

        @Option(names = "--nodes", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
        private int nodes = 3;

        @Option(names = "--racks", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
        private int racks = 2;

        @Option(
                names = "--cores",
                paramLabel = "N",
                description = "Of each node. Default: the machine's, divided among them.")
        private @Nullable Integer cores;

        @Option(
                names = "--memory",
                paramLabel = "SIZE",
                converter = HeapSize.class,
                description = "Of each node. Default: half the machine's, divided among them.")
        private @Nullable Long memoryBytes;

        @Override
        public void perform() throws IOException, InterruptedException {
            int parts = Math.max(1, nodes);
            LocalCluster.Layout layout = new LocalCluster.Layout(
                    nodes,
                    racks,
                    cores == null ? Math.max(1, Host.cores() / parts) : cores,
                    memoryBytes == null ? Math.max(LEAST_MEMORY_BYTES, Host.memoryBytes() / 2 / parts) : memoryBytes);
            List<String> hibana = List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Dfile.encoding=UTF-8",
                    "-Dsun.misc.unsafe.memory.access=allow", // As the hibana script does, for the master's Raft
                    // library.
                    "-cp",
                    System.getProperty("java.class.path"),
                    Main.class.getName());
            LocalCluster cluster = new LocalCluster(folder);
            Address address = cluster.up(layout, hibana);
            System.err.println("The cluster is up. To run programs on it:");
            System.err.println("  export HIBANA_CLUSTER=" + MasterUrl.of(address) + " HIBANA_CREDENTIALS='"
                    + cluster.credentialsFolder().toString().replace("'", "'\\''") + "'");
            System.err.println("For a link to its web page: hibana pages");
            System.out.println(MasterUrl.of(address));
        }
    }

    @Command(name = "down", description = "Stop what 'up' started. Its folder stays.")
    static final class Down implements ClusterAction {
        @Option(names = "--dir", paramLabel = "DIR", required = true, description = "The folder that 'up' was given.")
        private Path folder = Path.of("");

        @Override
        public void perform() throws IOException, InterruptedException {
            System.err.println(
                    new LocalCluster(folder).down() == 0 ? "The cluster was not running." : "The cluster has stopped.");
        }
    }

    @Command(name = "init", description = "Make the credentials of a new cluster.")
    static final class Init implements ClusterAction {
        @Mixin
        private CredentialsOption credentials = new CredentialsOption();

        @Override
        public void perform() throws IOException {
            Credentials.generate().saveTo(credentials.folder());
            System.err.println("Made " + credentials.folder().resolve(Credentials.FILE_NAME) + """
                    . Whoever has it can run code on the cluster.
                    Copy its folder to each machine (scp -rp), and then run:
                      hibana master --bind HOST --dir DIR                            on one
                      hibana node --bind HOST --cluster URL --rack RACK --dir DISK   on each""");
        }
    }

    @Command(name = "metrics-token", description = "Print the token with which Prometheus reads the daemons' metrics.")
    static final class MetricsToken implements ClusterAction {
        @Mixin
        private CredentialsOption credentials = new CredentialsOption();

        @Override
        public void perform() throws IOException {
            System.out.println(
                    Metrics.tokenOf(Credentials.load(credentials.folder())).reveal());
        }
    }
}
