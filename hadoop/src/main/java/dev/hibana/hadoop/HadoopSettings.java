package dev.hibana.hadoop;

import dev.hibana.HibanaException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;

/**
 * A Hadoop configuration as an immutable value, which functions may capture. It prints no entry, as some are secrets.
 *
 * @param entries the values as they were set, with variables such as {@code ${user.name}} left in them
 */
public record HadoopSettings(Map<String, String> entries) {
    /** Copies the entries. */
    public HadoopSettings {
        entries = Map.copyOf(entries);
    }

    /**
     * Returns the settings in force: Hadoop's defaults, then the site files on the class path, then those in {@code
     * $HADOOP_CONF_DIR}, then each system property {@code hibana.hadoop.NAME}. On an executor they are its driver's.
     *
     * @throws HibanaException if {@code $HADOOP_CONF_DIR} is not a folder, or a site file cannot be read
     */
    public static HadoopSettings current() {
        return SiteSettings.current();
    }

    /** Returns what a configuration holds now. */
    public static HadoopSettings of(Configuration configuration) {
        Map<String, String> entries = new HashMap<>();
        configuration.forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
        return new HadoopSettings(entries);
    }

    /** Returns these settings with one entry added or replaced. */
    public HadoopSettings with(String name, String value) {
        JobConf changed = toConfiguration();
        changed.set(name, value); // Which also sets the name's older spellings.
        return of(changed);
    }

    /** Returns a new configuration with these entries, for either of Hadoop's APIs. It reads no file. */
    public JobConf toConfiguration() {
        SiteSettings.load(); // A task that uses captured settings must act as its driver's user too.
        return asConfiguration();
    }

    JobConf asConfiguration() {
        JobConf configuration = new JobConf(false);
        entries.forEach(configuration::set);
        return configuration;
    }

    @Override
    public String toString() {
        return "Hadoop settings with " + entries.size() + " entries";
    }
}
