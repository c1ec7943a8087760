package dev.hibana.hadoop.jobs;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.jspecify.annotations.Nullable;

/** Takes the jobs whose {@code mapreduce.framework.name} is {@code hibana}. Hadoop's client finds it as a service. */
public final class HibanaProvider extends ClientProtocolProvider {
    private static final String FRAMEWORK = "hibana";

    /** Asking after a job costs a method call here, and Hadoop's one to five seconds would be added to each job. */
    private static final int POLL_MILLIS = 20;

    private static volatile boolean takesAllJobs;
    private static @Nullable Tracker tracker;

    /** For {@link ServiceLoader}. */
    public HibanaProvider() {}

    /** Overrules a program that names a framework itself. It works where this module comes before Hadoop's jars. */
    static void takeAllJobs() {
        takesAllJobs = true;
    }

    @Override
    public @Nullable ClientProtocol create(Configuration configuration) throws IOException {
        if (!takesAllJobs && !FRAMEWORK.equals(configuration.get(MRConfig.FRAMEWORK_NAME))) {
            return null;
        }
        configuration.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, POLL_MILLIS);
        configuration.setInt(Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY, POLL_MILLIS);
        configuration.setBoolean(Job.USE_WILDCARD_FOR_LIBJARS, false);
        return tracker();
    }

    @Override
    public @Nullable ClientProtocol create(InetSocketAddress address, Configuration configuration) throws IOException {
        return create(configuration);
    }

    /** A program's jobs share one engine, which stays open until the JVM ends. */
    @Override
    public void close(ClientProtocol protocol) {}

    private static synchronized Tracker tracker() throws IOException {
        if (tracker == null) {
            tracker = new Tracker();
        }
        return tracker;
    }
}
