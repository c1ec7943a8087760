package dev.hibana.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a file system that Hibana knows nothing of, and so does not trust to rename a folder. */
class OtherFileSystemTest extends StoreBehaviour {
    @TempDir
    static Path folder;

    private static SystemSettings settings;

    /** The local disk under another scheme. */
    static final class Other extends RawLocalFileSystem {
        @Override
        public URI getUri() {
            return URI.create("other:///");
        }

        /** Its own can load the permissions only of a file: URI. */
        @Override
        public org.apache.hadoop.fs.FileStatus getFileStatus(org.apache.hadoop.fs.Path path) throws IOException {
            var status = super.getFileStatus(path);
            return new org.apache.hadoop.fs.FileStatus(
                    status.getLen(),
                    status.isDirectory(),
                    1,
                    status.getBlockSize(),
                    status.getModificationTime(),
                    status.getPath());
        }

        /** Hadoop would start a process for each call. */
        @Override
        public void setPermission(org.apache.hadoop.fs.Path path, FsPermission permission) {}
    }

    @BeforeAll
    static void start() {
        settings = new SystemSettings(Map.of("fs.other.impl", Other.class.getName()));
    }

    @AfterAll
    static void stop() {
        settings.close();
    }

    @Override
    String root() {
        return "other://" + folder;
    }

    @Override
    void assertNothingHidden() {
        assertThat(folder.toFile().list()).noneMatch(name -> name.contains(".hibana-"));
    }

    @Test
    void hadoopFormatsRefuseAHalfPublishedFolder() throws IOException {
        hibana.range(0, 1).saveAsTextFile(root() + "/half");
        Files.createFile(folder.resolve("half/_PUBLISHING"));
        assertThatThrownBy(() -> Hadoop.hadoopFile(
                        hibana,
                        root() + "/half",
                        org.apache.hadoop.mapred.TextInputFormat.class,
                        LongWritable.class,
                        Text.class,
                        new Configuration(false)))
                .hasMessageContaining("half published");
    }
}
