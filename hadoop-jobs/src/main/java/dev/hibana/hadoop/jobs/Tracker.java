package dev.hibana.hadoop.jobs;

import dev.hibana.Hibana;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;

/** What Hadoop's client talks to: takes this JVM's jobs, runs each on a thread of its own, and says how they stand. */
final class Tracker extends SingleQueue {
    /** Jobs are aborted through Hadoop's file systems, so this must come before they are closed. */
    private static final int SHUTDOWN_PRIORITY = FileSystem.SHUTDOWN_HOOK_PRIORITY + 1;

    /** Committers rely on a job's id being unique, and some parts of Hadoop on this being a number. */
    private final String identifier = Long.toString(UUID.randomUUID().getLeastSignificantBits() & Long.MAX_VALUE);

    private final Path folder = Files.createTempDirectory("hibana-hadoop-");
    private final JobClasses classes = new JobClasses(folder.resolve("jars"));
    private final Map<JobID, JobRun> jobs = new ConcurrentHashMap<>();
    private final AtomicInteger lastId = new AtomicInteger();
    private @Nullable Hibana hibana;

    Tracker() throws IOException {
        ShutdownHookManager.get().addShutdownHook(this::shutDown, SHUTDOWN_PRIORITY);
    }

    @Override
    public JobID getNewJobID() {
        return new JobID(identifier, lastId.incrementAndGet());
    }

    @Override
    public String getStagingAreaDir() {
        return new org.apache.hadoop.fs.Path(folder.resolve("staging").toUri()).toString();
    }

    @Override
    public String getSystemDir() {
        return getStagingAreaDir();
    }

    @Override
    public String getFilesystemName() {
        return "file:///";
    }

    @Override
    public JobStatus submitJob(JobID id, String submitFolder, Credentials credentials) throws IOException {
        Submission submission =
                Submission.read(id, folder.resolve("staging").resolve(id.toString()), credentials, classes);
        Unsupported.refuseSettingsOf(submission.configuration());
        Hibana engine = engine();
        CachedFiles cache = CachedFiles.gather(submission.configuration(), folder, classes);
        JobRun job = new JobRun(submission, cache, engine);
        jobs.put(id, job);
        job.start();
        return job.status();
    }

    @Override
    public @Nullable JobStatus getJobStatus(JobID id) {
        JobRun job = jobs.get(id);
        return job == null ? null : job.status();
    }

    @Override
    public JobStatus[] getAllJobs() {
        return jobs.values().stream().map(JobRun::status).toArray(JobStatus[]::new);
    }

    @Override
    public Counters getJobCounters(JobID id) throws IOException {
        return known(id).counters();
    }

    @Override
    public void killJob(JobID id) throws IOException {
        known(id).kill("It was killed by its program.");
    }

    private JobRun known(JobID id) throws IOException {
        JobRun job = jobs.get(id);
        if (job == null) {
            throw new IOException("This program has submitted no job " + id);
        }
        return job;
    }

    /** An engine gives its executors the classes of the context class loader that it was opened under. */
    private synchronized Hibana engine() {
        if (hibana == null) {
            Thread thread = Thread.currentThread();
            ClassLoader before = thread.getContextClassLoader();
            thread.setContextClassLoader(classes);
            try {
                hibana = Hibana.open();
            } finally {
                thread.setContextClassLoader(before);
            }
        }
        return hibana;
    }

    private synchronized void shutDown() {
        for (JobRun job : jobs.values()) {
            job.kill("Its program ended first. On Hibana, a program must wait for its jobs.");
        }
        jobs.values().forEach(JobRun::awaitEnd);
        if (hibana != null) {
            hibana.close();
        }
        FileUtil.fullyDelete(folder.toFile());
    }
}
