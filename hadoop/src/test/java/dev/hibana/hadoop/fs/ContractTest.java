package dev.hibana.hadoop.fs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hibana.Hibana;
import dev.hibana.fs.EmbeddedCluster;
import dev.hibana.hadoop.Hadoop;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.contract.AbstractContractAppendTest;
import org.apache.hadoop.fs.contract.AbstractContractCreateTest;
import org.apache.hadoop.fs.contract.AbstractContractDeleteTest;
import org.apache.hadoop.fs.contract.AbstractContractGetFileStatusTest;
import org.apache.hadoop.fs.contract.AbstractContractMkdirTest;
import org.apache.hadoop.fs.contract.AbstractContractOpenTest;
import org.apache.hadoop.fs.contract.AbstractContractRenameTest;
import org.apache.hadoop.fs.contract.AbstractContractRootDirectoryTest;
import org.apache.hadoop.fs.contract.AbstractContractSeekTest;
import org.apache.hadoop.fs.contract.AbstractFSContract;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop's own tests of a file system, on a real master and three chunk servers. */
class ContractTest {
    private static EmbeddedCluster cluster;

    @BeforeAll
    static void start(@TempDir java.nio.file.Path folder) throws IOException {
        cluster = new EmbeddedCluster(folder, 1, 3);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static FileSystem files(Configuration configuration) throws IOException {
        configuration.set(
                HibanaFileSystem.CREDENTIALS, cluster.credentialsFolder().toString());
        return FileSystem.newInstance(URI.create(cluster.url()), configuration);
    }

    @Test
    void blocksAreChunksAndHadoopsFormatsReadThem() throws IOException {
        int chunk = EmbeddedCluster.TUNING.chunkBytes();
        byte[] line = ("x".repeat(1_023) + "\n").getBytes(UTF_8);
        Path file = new Path(null, null, "/blocks/a b");
        try (FileSystem files = files(new Configuration());
                Hibana hibana = Hibana.builder()
                        .cluster("local")
                        .credentialsFolder(cluster.credentialsFolder())
                        .open()) {
            try (OutputStream out = files.create(file)) {
                for (int written = 0; written <= chunk; written += line.length) {
                    out.write(line);
                }
            }
            BlockLocation[] blocks = files.getFileBlockLocations(file, 0, Long.MAX_VALUE);
            assertThat(blocks).extracting(BlockLocation::getOffset).containsExactly(0L, (long) chunk);
            assertThat(blocks[1].getHosts()).containsExactly("127.0.0.1", "127.0.0.1", "127.0.0.1");
            assertThat(Hadoop.newAPIHadoopFile(
                                    hibana,
                                    cluster.url() + "/blocks",
                                    TextInputFormat.class,
                                    LongWritable.class,
                                    Text.class,
                                    new Configuration(false))
                            .count())
                    .isEqualTo(chunk / line.length + 1);
        }
    }

    private static final class Contract extends AbstractFSContract {
        private FileSystem files;

        Contract(Configuration configuration) {
            super(configuration);
            addConfResource("contract/hibana.xml");
        }

        @Override
        public void init() throws IOException {
            files = files(getConf());
        }

        @Override
        public FileSystem getTestFileSystem() {
            return files;
        }

        @Override
        public String getScheme() {
            return "hibana";
        }

        @Override
        public Path getTestPath() {
            return new Path("/test");
        }
    }

    @Nested
    class Create extends AbstractContractCreateTest {
        @Override
        protected AbstractFSContract createContract(Configuration configuration) {
            return new Contract(configuration);
        }
    }

    @Nested
    class Open extends AbstractContractOpenTest {
        @Override
        protected AbstractFSContract createContract(Configuration configuration) {
            return new Contract(configuration);
        }
    }

    @Nested
    class Seek extends AbstractContractSeekTest {
        @Override
        protected AbstractFSContract createContract(Configuration configuration) {
            return new Contract(configuration);
        }
    }

    @Nested
    class Rename extends AbstractContractRenameTest {
        @Override
        protected AbstractFSContract createContract(Configuration configuration) {
            return new Contract(configuration);
        }
    }

    @Nested
    class Delete extends AbstractContractDeleteTest {
        @Override
        protected AbstractFSContract createContract(Configuration configuration) {
            return new Contract(configuration);
        }
    }

    @Nested
    class Mkdir extends AbstractContractMkdirTest {
        @Override
        protected AbstractFSContract createContract(Configuration configuration) {
            return new Contract(configuration);
        }
    }

    @Nested
    class Append extends AbstractContractAppendTest {
        @Override
        protected AbstractFSContract createContract(Configuration configuration) {
            return new Contract(configuration);
        }
    }

    @Nested
    class GetFileStatus extends AbstractContractGetFileStatusTest {
        @Override
        protected AbstractFSContract createContract(Configuration configuration) {
            return new Contract(configuration);
        }
    }

    @Nested
    class RootDirectory extends AbstractContractRootDirectoryTest {
        @Override
        protected AbstractFSContract createContract(Configuration configuration) {
            return new Contract(configuration);
        }
    }
}
