package dev.hibana.hadoop;

import dev.hibana.HibanaException;
import dev.hibana.hadoop.parts.LibraryLogs;
import dev.hibana.spi.DriverResource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Finds the Hadoop settings of a JVM: on a driver where Hadoop's users keep them, and on an executor at its driver. */
public final class SiteSettings implements DriverResource {
    private static final String RESOURCE = FOLDER + "hadoop-settings";
    private static final String PROPERTY_PREFIX = "hibana.hadoop.";
    private static final String USER = "hibana.driver.user";
    private static final List<String> SITE_FILES =
            List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml");
    private static final Map<String, String> AWS_VARIABLES = Map.of(
            "fs.s3a.access.key", "AWS_ACCESS_KEY_ID",
            "fs.s3a.secret.key", "AWS_SECRET_ACCESS_KEY",
            "fs.s3a.session.token", "AWS_SESSION_TOKEN");

    private static @Nullable HadoopSettings loaded;

    /** For {@link ServiceLoader}. */
    public SiteSettings() {}

    @Override
    public String name() {
        return RESOURCE;
    }

    @Override
    public byte[] content() throws IOException {
        Properties properties = new Properties();
        properties.putAll(HadoopSettings.current().entries());
        properties.put(USER, UserGroupInformation.getCurrentUser().getUserName());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        properties.store(bytes, null);
        return bytes.toByteArray();
    }

    /** Returns the settings without the system properties, which may change. */
    static synchronized HadoopSettings load() {
        if (loaded == null) {
            LibraryLogs.quiet();
            HadoopSettings drivers = fromDriver();
            loaded = drivers != null ? drivers : HadoopSettings.of(read(System.getenv()));
        }
        return loaded;
    }

    static synchronized HadoopSettings current() {
        HadoopSettings settings = withSystemProperties(load());
        if (!UserGroupInformation.isInitialized()) {
            // Left to itself it looks on the class path alone, and would miss that the site uses Kerberos.
            UserGroupInformation.setConfiguration(settings.asConfiguration());
        }
        return settings;
    }

    /** Returns the settings in force with what a program has set on top. Hadoop's defaults in the latter do not count. */
    static JobConf under(Configuration given) {
        JobConf merged = current().toConfiguration();
        for (Map.Entry<String, String> entry : given) {
            if (!isDefault(given, entry.getKey()) || merged.getRaw(entry.getKey()) == null) {
                merged.set(entry.getKey(), entry.getValue());
            }
        }
        return merged;
    }

    static Configuration read(Map<String, String> environment) {
        HdfsConfiguration.init();
        Configuration configuration = new JobConf();
        for (String variable : List.of("HADOOP_CONF_DIR", "YARN_CONF_DIR")) {
            String folder = environment.getOrDefault(variable, "");
            if (!folder.isEmpty()) {
                addSiteFiles(variable, Path.of(folder), configuration);
            }
        }
        // Executors on other machines do not have these variables.
        if (configuration.get("fs.s3a.access.key", "").isEmpty()) {
            AWS_VARIABLES.forEach((name, variable) -> {
                if (environment.containsKey(variable)) {
                    configuration.set(name, environment.get(variable));
                }
            });
        }
        // The default reader prefetches into the heap, behind the back of the engine's memory budget.
        configuration.setIfUnset("fs.s3a.input.stream.type", "classic");
        // The default shows each task's files at once, so a job that fails leaves part of its output.
        if (isDefault(configuration, FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION)) {
            configuration.setInt(FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, 1);
        }
        return configuration;
    }

    private static boolean isDefault(Configuration configuration, String name) {
        String[] sources = configuration.getPropertySources(name);
        return sources != null && Stream.of(sources).anyMatch(source -> source.endsWith("-default.xml"));
    }

    private static void addSiteFiles(String variable, Path folder, Configuration configuration) {
        if (!Files.isDirectory(folder)) {
            throw new HibanaException(variable + " is " + folder
                    + ", which is not a folder. Set it to the one that holds core-site.xml, or unset it");
        }
        for (String name : SITE_FILES) {
            Path file = folder.resolve(name);
            if (Files.exists(file)) {
                try {
                    configuration.addResource(file.toUri().toURL());
                    configuration.size(); // Reads it now, so that a failure names it.
                } catch (IOException | RuntimeException e) {
                    throw new HibanaException("Cannot read " + file + ": " + e.getMessage(), e);
                }
            }
        }
    }

    private static HadoopSettings withSystemProperties(HadoopSettings settings) {
        List<String> names = System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith(PROPERTY_PREFIX))
                .toList();
        if (names.isEmpty()) {
            return settings;
        }
        Configuration configuration = settings.asConfiguration();
        names.forEach(
                name -> configuration.set(name.substring(PROPERTY_PREFIX.length()), System.getProperty(name, "")));
        return HadoopSettings.of(configuration);
    }

    private static @Nullable HadoopSettings fromDriver() {
        Properties properties = new Properties();
        try (InputStream in = SiteSettings.class.getResourceAsStream("/" + RESOURCE)) {
            if (in == null) {
                return null;
            }
            properties.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot get the Hadoop settings from the driver", e);
        }
        Map<String, String> entries = new HashMap<>();
        properties.stringPropertyNames().forEach(name -> entries.put(name, properties.getProperty(name)));
        String user = entries.remove(USER);
        HadoopSettings settings = new HadoopSettings(entries);
        UserGroupInformation.setConfiguration(settings.asConfiguration());
        if (!UserGroupInformation.isSecurityEnabled()) {
            // Tasks write in folders that the driver made, whichever account started their process.
            UserGroupInformation.setLoginUser(UserGroupInformation.createRemoteUser(user));
        }
        return settings;
    }
}
