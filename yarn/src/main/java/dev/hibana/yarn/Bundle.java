package dev.hibana.yarn;

import dev.hibana.cluster.launch.OwnClassPath;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.ConfigRedactor;
import org.apache.hadoop.conf.Configuration;

/** The archive that YARN unpacks for each container: Hibana's jars, Hadoop's client, and the settings for that client. */
final class Bundle {
    /** Its name in a container's working folder. */
    static final String FOLDER = "hibana";

    private static final String SETTINGS = "hadoop.properties";
    private static final List<String> NEEDED_SETTINGS = List.of("yarn.", "dfs.", "ipc.", "hadoop.", "fs.viewfs.");

    /** One of each jar that a master needs beside Hibana's own. Executors get the program's libraries from the driver. */
    private static final List<String> CLASSES = List.of(
            ApplicationMaster.class.getName(),
            Configuration.class.getName(),
            "org.apache.hadoop.shaded.com.ctc.wstx.stax.WstxInputFactory",
            "org.apache.commons.logging.Log",
            "org.slf4j.Logger",
            "org.slf4j.jul.JULServiceProvider");

    private Bundle() {}

    static void write(Configuration site, OutputStream out) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out))) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            zip.putNextEntry(new ZipEntry(SETTINGS));
            settingsOf(site).store(zip, null);
            int folders = 0;
            for (Path entry : OwnClassPath.entries(CLASSES)) {
                if (Files.isDirectory(entry)) {
                    zip.putNextEntry(new ZipEntry("classes" + folders++ + ".jar"));
                    writeAsJar(entry, zip);
                } else {
                    zip.putNextEntry(new ZipEntry(entry.getFileName().toString()));
                    Files.copy(entry, zip);
                }
            }
        }
    }

    /** In a container, the settings that were written. */
    static Configuration readSettings() throws IOException {
        Properties settings = new Properties();
        try (InputStream in = Files.newInputStream(Path.of(FOLDER, SETTINGS))) {
            settings.load(in);
        }
        Configuration configuration = new Configuration(false);
        settings.stringPropertyNames().forEach(name -> configuration.set(name, settings.getProperty(name)));
        return configuration;
    }

    /** What it takes to reach YARN and HDFS, without any password. */
    static Properties settingsOf(Configuration site) {
        ConfigRedactor redactor = new ConfigRedactor(site);
        Properties settings = new Properties();
        for (Map.Entry<String, String> entry : site) {
            String name = entry.getKey();
            String value = NEEDED_SETTINGS.stream().anyMatch(name::startsWith) ? site.get(name) : null;
            if (value != null && value.equals(redactor.redact(name, value))) {
                settings.setProperty(name, value);
            }
        }
        return settings;
    }

    private static void writeAsJar(Path folder, OutputStream out) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream jar = new ZipOutputStream(bytes);
                Stream<Path> tree = Files.walk(folder)) {
            jar.setLevel(Deflater.NO_COMPRESSION);
            for (Path file : tree.filter(Files::isRegularFile).toList()) {
                jar.putNextEntry(new ZipEntry(folder.relativize(file).toString().replace(File.separatorChar, '/')));
                Files.copy(file, jar);
            }
        }
        bytes.writeTo(out);
    }
}
