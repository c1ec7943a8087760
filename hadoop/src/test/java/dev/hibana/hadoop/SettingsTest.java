package dev.hibana.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
    @TempDir
    Path folder;

    @Test
    void siteFilesComeFromTheConfigurationFolder() throws IOException {
        site("core-site.xml", "fs.defaultFS", "hdfs://warehouse");
        site("hdfs-site.xml", "dfs.replication", "7");
        Configuration read = HadoopSettings.of(SiteSettings.read(Map.of("HADOOP_CONF_DIR", folder.toString())))
                .toConfiguration();
        assertThat(read.get("fs.defaultFS")).isEqualTo("hdfs://warehouse");
        assertThat(read.get("dfs.replication")).isEqualTo("7");
        assertThat(read.get("dfs.blocksize")).isEqualTo("134217728");
    }

    @Test
    void aWrongFolderOrFileIsNamed() throws IOException {
        assertThatThrownBy(() -> SiteSettings.read(Map.of("HADOOP_CONF_DIR", folder + "/none")))
                .hasMessageContaining("HADOOP_CONF_DIR")
                .hasMessageContaining("/none")
                .hasMessageContaining("core-site.xml");
        Files.writeString(folder.resolve("hdfs-site.xml"), "<configuration><property>");
        assertThatThrownBy(() -> SiteSettings.read(Map.of("HADOOP_CONF_DIR", folder.toString())))
                .hasMessageStartingWith("Cannot read " + folder.resolve("hdfs-site.xml"));
    }

    @Test
    void awsVariablesServeUnlessTheSiteHasKeysAndAreNeverPrinted() throws IOException {
        Map<String, String> environment = Map.of(
                "HADOOP_CONF_DIR", folder.toString(), "AWS_ACCESS_KEY_ID", "id", "AWS_SECRET_ACCESS_KEY", "hush");
        HadoopSettings settings = HadoopSettings.of(SiteSettings.read(environment));
        assertThat(settings.entries()).containsEntry("fs.s3a.secret.key", "hush");
        assertThat(settings.toString()).doesNotContain("hush");
        site("core-site.xml", "fs.s3a.access.key", "site");
        assertThat(SiteSettings.read(environment).get("fs.s3a.secret.key")).isNull();
    }

    @Test
    void aProgramsConfigurationAddsOnlyWhatWasSetInIt() {
        System.setProperty("hibana.hadoop.io.file.buffer.size", "12288");
        try {
            Configuration given = new JobConf();
            given.set("own", "value");
            JobConf merged = SiteSettings.under(given);
            assertThat(merged.get("io.file.buffer.size")).isEqualTo("12288");
            assertThat(merged.get("own")).isEqualTo("value");
        } finally {
            System.clearProperty("hibana.hadoop.io.file.buffer.size");
        }
    }

    private void site(String file, String name, String value) throws IOException {
        Files.writeString(
                folder.resolve(file),
                "<configuration><property><name>%s</name><value>%s</value></property></configuration>"
                        .formatted(name, value));
    }
}
