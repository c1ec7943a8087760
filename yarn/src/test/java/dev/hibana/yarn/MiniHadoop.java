package dev.hibana.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.MiniYARNCluster;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;

/**
 * Real HDFS and YARN in this JVM, with two nodes that each have a loopback address of their own. Containers are real
 * processes, and their memory is limited, both physical and virtual.
 */
final class MiniHadoop implements AutoCloseable {
    static final List<String> NODES = List.of("node-a", "node-b");

    private static final String PROPERTY = "hibana.hadoop.";
    private static final String QUEUES = "yarn.scheduler.capacity.";
    private static final List<Logger> HADOOPS_LOGS = Stream.of(
                    "org.apache.hadoop", "BlockStateChange", "SecurityLogger")
            .map(Logger::getLogger)
            .toList();

    private final MiniDFSCluster hdfs;
    private final MiniYARNCluster yarn;
    private final YarnClient client = YarnClient.createYarnClient();
    private final Map<String, String> site = new TreeMap<>();

    MiniHadoop(Path folder) throws Exception {
        HADOOPS_LOGS.forEach(log -> log.setLevel(Level.OFF));
        writeHostsFile();
        hdfs = new MiniDFSCluster.Builder(
                        new Configuration(), folder.resolve("hdfs").toFile())
                .numDataNodes(NODES.size())
                .hosts(NODES.toArray(String[]::new))
                .build();
        NODES.forEach(node -> NetUtils.addStaticResolution(node, node)); // HDFS has just made them mean localhost.
        yarn = new MiniYARNCluster("yarn", NODES.size(), 1, 1);
        yarn.init(yarnSettings());
        for (int i = 0; i < NODES.size(); i++) {
            Configuration node = yarn.getNodeManager(i).getConfig();
            node.set(YarnConfiguration.NM_BIND_HOST, NODES.get(i));
            node.set(YarnConfiguration.NM_ADDRESS, NODES.get(i) + ":0");
        }
        yarn.start();
        assertThat(yarn.waitForNodeManagersToConnect(60_000)).isTrue();
        client.init(yarn.getConfig());
        client.start();
        site.put("fs.defaultFS", hdfs.getURI().toString());
        site.put("dfs.replication", "1");
        site.put(YarnSite.JAVA_HOME, System.getProperty("java.home"));
        for (String name : List.of(YarnConfiguration.RM_ADDRESS, YarnConfiguration.RM_SCHEDULER_ADDRESS)) {
            site.put(name, yarn.getConfig().get(name));
        }
        reset();
    }

    static Path hostsFile() {
        return Path.of(System.getProperty("jdk.net.hosts.file")).toAbsolutePath();
    }

    private static void writeHostsFile() throws IOException {
        String machine = new String(
                new ProcessBuilder("uname", "-n").start().getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        Files.write(
                hostsFile(), List.of("127.0.0.1 localhost " + machine.strip(), "127.0.0.2 node-a", "127.0.0.3 node-b"));
    }

    private Configuration yarnSettings() {
        Configuration settings = new YarnConfiguration();
        settings.set("fs.defaultFS", hdfs.getURI().toString());
        settings.set(YarnConfiguration.RM_HOSTNAME, "localhost");
        settings.set(YarnConfiguration.NM_COLLECTOR_SERVICE_ADDRESS, "localhost:0");
        settings.setBoolean(YarnConfiguration.YARN_MINICLUSTER_CONTROL_RESOURCE_MONITORING, true);
        // Otherwise YARN leaves the limits to cgroups, which it has not been given.
        settings.setBoolean(YarnConfiguration.NM_MEMORY_RESOURCE_ENFORCED, false);
        settings.setBoolean(YarnConfiguration.NM_VMEM_CHECK_ENABLED, true);
        settings.setInt(YarnConfiguration.NM_CONTAINER_MON_INTERVAL_MS, 1_000);
        settings.setInt(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, 100);
        settings.setInt(YarnConfiguration.RM_SCHEDULER_MINIMUM_ALLOCATION_MB, 512);
        settings.setInt(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_MB, 4096);
        settings.setInt(YarnConfiguration.NM_LOG_RETAIN_SECONDS, 0);
        settings.setBoolean(YarnConfiguration.NM_DISK_HEALTH_CHECK_ENABLE, false);
        settings.setFloat(YarnConfiguration.NM_MAX_PER_DISK_UTILIZATION_PERCENTAGE, 100);
        settings.set(
                YarnConfiguration.NM_ADMIN_USER_ENV, "MALLOC_ARENA_MAX=4"); // As Hadoop's start-up scripts have it.
        settings.set(
                YarnConfiguration.NM_ADMIN_USER_ENV + ".JAVA_TOOL_OPTIONS",
                "-XX:TieredStopAtLevel=1 -Djdk.net.hosts.file=" + hostsFile());
        settings.set(QUEUES + "maximum-am-resource-percent", "1");
        settings.set(QUEUES + "root.queues", "default,tiny,narrow,closed");
        settings.set(QUEUES + "root.default.capacity", "73.75");
        // Of the cluster's 8 GiB, room for a master and nothing else.
        settings.set(QUEUES + "root.tiny.capacity", "6.25");
        settings.set(QUEUES + "root.tiny.maximum-capacity", "6.25");
        settings.set(QUEUES + "root.narrow.capacity", "10");
        settings.set(QUEUES + "root.narrow.maximum-allocation-mb", "512");
        settings.set(QUEUES + "root.closed.capacity", "10");
        settings.set(QUEUES + "root.closed.maximum-applications", "0");
        return settings;
    }

    /** Changes a setting of the drivers in this JVM, until {@link #reset}. */
    static void set(String name, String value) {
        System.setProperty(PROPERTY + name, value);
    }

    void reset() {
        clearSettings();
        site.forEach(MiniHadoop::set);
    }

    private static void clearSettings() {
        System.getProperties().keySet().removeIf(name -> name.toString().startsWith(PROPERTY));
    }

    /** For a driver in another JVM. */
    void writeSiteFile(Path file) throws IOException {
        Configuration settings = new Configuration(false);
        site.forEach(settings::set);
        try (OutputStream out = Files.newOutputStream(file)) {
            settings.writeXml(out);
        }
    }

    DistributedFileSystem files() throws IOException {
        return hdfs.getFileSystem();
    }

    String uri(String path) {
        return hdfs.getURI() + path;
    }

    /** Writes a file whose only copy is on one of the {@link #NODES}. */
    void write(String path, String text, int node) throws IOException {
        InetSocketAddress[] favoured = {hdfs.getDataNodes().get(node).getXferAddress()};
        try (OutputStream out = files().create(
                        new org.apache.hadoop.fs.Path(path),
                        FsPermission.getFileDefault(),
                        true,
                        4096,
                        (short) 1,
                        1 << 20,
                        null,
                        favoured)) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
    }

    /** The folders in which applications have put their jars. */
    List<FileStatus> staged() throws IOException {
        org.apache.hadoop.fs.Path parent = new org.apache.hadoop.fs.Path(files().getHomeDirectory(), ".hibana-staging");
        return files().exists(parent) ? List.of(files().listStatus(parent)) : List.of();
    }

    YarnClient client() {
        return client;
    }

    CapacityScheduler scheduler() {
        ResourceManager manager = yarn.getResourceManager();
        return (CapacityScheduler) manager.getResourceScheduler();
    }

    ApplicationReport newestApplication() throws IOException, YarnException {
        return Collections.max(client.getApplications(), Comparator.comparing(ApplicationReport::getApplicationId));
    }

    /** The JVMs in containers that have this main class. */
    static List<ProcessHandle> processesOf(String mainClass) {
        return ProcessHandle.current()
                .descendants()
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .filter(process -> read(process, "cmdline").contains(mainClass))
                .toList();
    }

    /** A file of the process in {@code /proc}, or nothing if it has gone. */
    static String read(ProcessHandle process, String file) {
        try {
            return Files.readString(Path.of("/proc", Long.toString(process.pid()), file), StandardCharsets.ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }

    /** Waits until no application, container, process or staged file is left. */
    void awaitNothingLeft() throws Exception {
        await(() -> client.getApplications().stream().allMatch(YarnApplication::isOver));
        await(() -> scheduler().getRootQueueMetrics().getAllocatedContainers() == 0);
        await(() -> processesOf("dev.hibana").isEmpty());
        assertThat(staged()).isEmpty();
    }

    /** The test's own time limit ends this. */
    static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(50);
        }
    }

    @Override
    public void close() {
        clearSettings();
        client.stop();
        yarn.stop();
        hdfs.shutdown();
    }
}
