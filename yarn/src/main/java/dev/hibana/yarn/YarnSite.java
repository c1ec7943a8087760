package dev.hibana.yarn;

import dev.hibana.HibanaException;
import dev.hibana.hadoop.HadoopSettings;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;

/** The Hadoop settings of the cluster to run on, checked for what Hibana cannot work with. */
record YarnSite(Configuration configuration) {
    static final String JAVA_HOME = "hibana.yarn.java-home";
    static final String STAGING = "hibana.yarn.staging";
    static final String QUEUE_WAIT = "hibana.yarn.queue-wait";

    private static final long DEFAULT_QUEUE_WAIT_SECONDS = 60;

    /** Left alone, Hadoop's clients try a server that is not there for a quarter of an hour. */
    private static final Map<String, String> IMPATIENCE = Map.of(
            YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, "2000",
            YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, "500",
            CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_TIMEOUT_KEY, "4000",
            CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_KEY, "0",
            CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_ON_SOCKET_TIMEOUTS_KEY, "0",
            YarnConfiguration.TIMELINE_SERVICE_ENABLED, "false");

    /** @throws HibanaException if they name no cluster, or one that Hibana cannot use */
    static YarnSite of(HadoopSettings settings, Map<String, String> environment) {
        YarnSite site = new YarnSite(settings.toConfiguration());
        String authentication =
                site.configuration.getTrimmed(CommonConfigurationKeysPublic.HADOOP_SECURITY_AUTHENTICATION, "simple");
        if (!authentication.equalsIgnoreCase("simple")) {
            throw new HibanaException(
                    "Hibana does not run on YARN with Kerberos, and hadoop.security.authentication is " + authentication
                            + " here. Use a cluster with simple authentication, or a hibana:// cluster.");
        }
        boolean configured = Stream.of("HADOOP_CONF_DIR", "YARN_CONF_DIR")
                .anyMatch(variable -> !environment.getOrDefault(variable, "").isEmpty());
        if (!configured && site.resourceManagers().equals(YarnConfiguration.DEFAULT_RM_ADDRESS)) {
            throw new HibanaException("No YARN cluster is named. Set HADOOP_CONF_DIR or YARN_CONF_DIR to the folder"
                    + " that holds its yarn-site.xml.");
        }
        if (!site.javaHome().matches("(/[\\w.+@-]+)*/?")) {
            throw new HibanaException(JAVA_HOME + " is '" + site.javaHome() + "'. YARN passes it through a shell, so it"
                    + " must be an absolute path of letters, digits and . _ + @ - alone.");
        }
        if (site.queueWait().isNegative()) {
            throw new HibanaException(QUEUE_WAIT + " cannot be negative");
        }
        return site;
    }

    /** For the driver's calls, whose failures someone is waiting to hear of. */
    Configuration impatient() {
        Configuration impatient = new Configuration(configuration);
        IMPATIENCE.forEach(impatient::set);
        return impatient;
    }

    String resourceManagers() {
        if (!HAUtil.isHAEnabled(configuration)) {
            return configuration.getTrimmed(YarnConfiguration.RM_ADDRESS, YarnConfiguration.DEFAULT_RM_ADDRESS);
        }
        return HAUtil.getRMHAIds(configuration).stream()
                .map(id -> configuration.get(
                        HAUtil.addSuffix(YarnConfiguration.RM_ADDRESS, id),
                        configuration.get(HAUtil.addSuffix(YarnConfiguration.RM_HOSTNAME, id), id)))
                .collect(Collectors.joining(" or "));
    }

    /** Empty for each node manager's own. */
    String javaHome() {
        return configuration.getTrimmed(JAVA_HOME, "");
    }

    String bindHost() {
        return configuration.getTrimmed(YarnConfiguration.NM_BIND_HOST, "");
    }

    @Nullable
    String stagingFolder() {
        String folder = configuration.getTrimmed(STAGING, "");
        return folder.isEmpty() ? null : folder;
    }

    Duration queueWait() {
        try {
            return Duration.ofSeconds(
                    configuration.getTimeDuration(QUEUE_WAIT, DEFAULT_QUEUE_WAIT_SECONDS, TimeUnit.SECONDS));
        } catch (NumberFormatException e) {
            throw new HibanaException(
                    QUEUE_WAIT + " is '" + configuration.get(QUEUE_WAIT) + "', which is not a time such as 30s or 2h",
                    e);
        }
    }

    @Override
    public String toString() {
        return "YARN at " + resourceManagers();
    }
}
