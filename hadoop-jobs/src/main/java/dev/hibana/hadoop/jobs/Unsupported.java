package dev.hibana.hadoop.jobs;

import dev.hibana.HibanaException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Refuses, by name, what a job asks for and would not get. */
final class Unsupported {
    /** A setting that asks for a feature unless it has the harmless value. */
    private record Setting(String name, String harmless, String feature) {}

    private static final List<Setting> SETTINGS = List.of(
            new Setting(MRJobConfig.MAP_SKIP_MAX_RECORDS, "0", "Skipping bad records"),
            new Setting(MRJobConfig.REDUCE_SKIP_MAXGROUPS, "0", "Skipping bad groups"),
            new Setting(MRJobConfig.MAP_FAILURES_MAX_PERCENT, "0", "Succeeding in spite of failed tasks"),
            new Setting(MRJobConfig.REDUCE_FAILURES_MAXPERCENT, "0", "Succeeding in spite of failed tasks"),
            new Setting(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, "false", "Encrypting map output on disk"),
            new Setting(MRJobConfig.TASK_PROFILE, "false", "Profiling tasks"),
            new Setting(MRJobConfig.MAP_DEBUG_SCRIPT, "", "A debug script"),
            new Setting(MRJobConfig.REDUCE_DEBUG_SCRIPT, "", "A debug script"),
            new Setting(MRJobConfig.MR_JOB_END_NOTIFICATION_URL, "", "Calling a URL when the job ends"),
            new Setting("mapreduce.pipes.executable", "", "Hadoop Pipes"),
            new Setting(
                    MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR,
                    "org.apache.hadoop.mapred.MapTask$MapOutputBuffer",
                    "Replacing the sort"),
            new Setting(
                    MRConfig.SHUFFLE_CONSUMER_PLUGIN,
                    "org.apache.hadoop.mapreduce.task.reduce.Shuffle",
                    "Replacing the shuffle"));

    private static final Pattern TASK_VARIABLES =
            Pattern.compile("(mapreduce\\.(map|reduce)|mapred\\.child)\\.env(\\..+)?");

    private Unsupported() {}

    static void refuseSettingsOf(JobConf job) {
        for (Setting setting : SETTINGS) {
            String value = job.getTrimmed(setting.name(), "");
            if (!value.isEmpty() && !value.equalsIgnoreCase(setting.harmless())) {
                throw new HibanaException(setting.feature() + " is not supported on Hibana, and the job asks for it"
                        + " with " + setting.name() + "=" + value + ". Remove that setting.");
            }
        }
        for (Map.Entry<String, String> setting : job) {
            if (TASK_VARIABLES.matcher(setting.getKey()).matches()) {
                refuseVariables(job, setting.getKey());
            }
        }
    }

    /** A site's are for Hadoop's own containers, and those that a program sets cannot be taken out of its jar. */
    private static void refuseVariables(JobConf job, String name) {
        List<String> sources = List.of(Objects.requireNonNullElse(job.getPropertySources(name), new String[0]));
        String message = name + " is not supported on Hibana, whose tasks are threads. Set the variables where the"
                + " executors start, or use Streaming's -cmdenv.";
        if (sources.contains("from command line")) {
            throw new HibanaException(message);
        }
        if (sources.contains("programmatically")) {
            System.getLogger(Unsupported.class.getName()).log(System.Logger.Level.WARNING, message);
        }
    }

    static UnsupportedOperationException call(String feature) {
        return new UnsupportedOperationException(feature + " is not supported on Hibana");
    }
}
