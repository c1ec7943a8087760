package dev.hibana.hadoop.jobs;

import dev.hibana.engine.io.IoContext;
import dev.hibana.hadoop.HadoopSettings;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.counters.Limits;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;

/** What one JVM makes once for all its tasks of a job: the configuration, and the cached files with their links. */
final class LocalJob implements AutoCloseable {
    /** Executors do not hear of a job's end. A job that is forgotten too early is only made again. */
    private static final int REMEMBERED_BY_EXECUTOR = 16;

    private static final Map<String, LocalJob> OWN = new ConcurrentHashMap<>();
    private static final Map<String, LocalJob> OF_DRIVER = new LinkedHashMap<>();

    private final String id;
    private final JobConf configuration;
    private final Path folder;
    private final CacheLinks links;

    private LocalJob(String id, JobConf configuration, CachedFiles cache, Path folder, boolean onDriver)
            throws IOException {
        this.id = id;
        this.configuration = configuration;
        this.folder = folder;
        Limits.init(configuration); // Left to itself it reads the site's files, and misses the job's own settings.
        this.links = new CacheLinks(cache, folder, onDriver);
        listFiles(MRJobConfig.CACHE_LOCALFILES, cache, false);
        listFiles(MRJobConfig.CACHE_LOCALARCHIVES, cache, true);
    }

    /** The caller closes it when the job has ended. */
    static LocalJob onDriver(Submission submission, CachedFiles cache) throws IOException {
        String id = submission.id().toString();
        LocalJob job = new LocalJob(id, new JobConf(submission.configuration()), cache, Path.of(cache.folder()), true);
        OWN.put(id, job);
        return job;
    }

    static LocalJob of(JobPlan plan, IoContext io) throws IOException {
        LocalJob own = OWN.get(plan.id());
        return own != null ? own : onExecutor(plan, io);
    }

    /** A configuration that its user may change. */
    JobConf newConfiguration() throws IOException {
        links.ensure();
        return new JobConf(configuration);
    }

    @Override
    public void close() throws IOException {
        OWN.remove(id);
        links.close();
        FileUtil.fullyDelete(folder.toFile());
    }

    private static synchronized LocalJob onExecutor(JobPlan plan, IoContext io) throws IOException {
        LocalJob job = OF_DRIVER.get(plan.id());
        if (job == null) {
            HadoopLogs.quieten();
            // An executor that cannot see the driver's disk has a working directory of its own, which goes with it.
            Path here = Path.of("").toAbsolutePath();
            Path parent = Files.isWritable(here) ? here : Path.of(System.getProperty("java.io.tmpdir"));
            Path folder = plan.cache().reach(io.stores().plain(), parent);
            job = new LocalJob(plan.id(), configurationOf(plan, io), plan.cache(), folder, false);
            OF_DRIVER.put(plan.id(), job);
            if (OF_DRIVER.size() > REMEMBERED_BY_EXECUTOR) {
                OF_DRIVER.remove(OF_DRIVER.keySet().iterator().next());
            }
        }
        return job;
    }

    private static JobConf configurationOf(JobPlan plan, IoContext io) throws IOException {
        // This also makes the executor act as the driver's user.
        Map<String, String> entries = new HashMap<>(HadoopSettings.current().entries());
        entries.putAll(plan.settings().entries());
        JobConf configuration = new HadoopSettings(entries).toConfiguration();
        configuration.setClassLoader(io.types().loaders().get(0));
        Credentials credentials = new Credentials();
        credentials.readFields(new DataInputStream(new ByteArrayInputStream(plan.credentials())));
        configuration.setCredentials(credentials);
        UserGroupInformation.getCurrentUser().addCredentials(credentials);
        return configuration;
    }

    private void listFiles(String setting, CachedFiles cache, boolean archives) {
        String[] paths = cache.entries().stream()
                .filter(entry -> entry.isArchive() == archives)
                .map(entry -> folder.resolve(entry.path()).toString())
                .toArray(String[]::new);
        if (paths.length > 0) {
            configuration.setStrings(setting, paths);
        }
    }
}
