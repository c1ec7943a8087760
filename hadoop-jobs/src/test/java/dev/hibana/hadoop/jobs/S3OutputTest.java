package dev.hibana.hadoop.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.blobstore.ForwardingBlobStore;
import org.gaul.s3proxy.nio2blob.TransientNio2BlobStore;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.CopyObjectResponse;

/** A job that writes to S3Proxy. */
@Tag("long")
@Timeout(240)
class S3OutputTest {
    private static final AtomicInteger COPIES = new AtomicInteger();

    private static S3Proxy server;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws Exception {
        BlobStore objects = new ForwardingBlobStore(new TransientNio2BlobStore()) {
            @Override
            public CopyObjectResponse copyBlob(CopyObjectRequest request) {
                COPIES.incrementAndGet();
                return super.copyBlob(request);
            }
        };
        objects.createContainer("reports");
        server = S3Proxy.builder()
                .blobStore(objects)
                .endpoint(URI.create("http://127.0.0.1:0"))
                .awsAuthentication(AuthenticationType.AWS_V2_OR_V4, "identity", "secret")
                .ignoreUnknownHeaders(true)
                .build();
        server.start();
    }

    @AfterAll
    static void stop() throws Exception {
        server.stop();
    }

    @Test
    void commitsWithoutRenaming() throws Exception {
        Job job = job("secret");

        assertThat(job.waitForCompletion(false)).isTrue();
        org.apache.hadoop.fs.Path out = FileOutputFormat.getOutputPath(job);
        try (FileSystem files = out.getFileSystem(job.getConfiguration());
                InputStream part = files.open(new org.apache.hadoop.fs.Path(out, "part-r-00000"))) {
            assertThat(part).hasContent("0\ta\n2\tb\n");
            assertThat(files.listStatus(out))
                    .extracting(file -> file.getPath().getName())
                    .containsExactlyInAnyOrder("_SUCCESS", "part-r-00000");
        }
        assertThat(COPIES).hasValue(0);
    }

    @Test
    void saysWhereWrongKeysAreSet() throws Exception {
        Throwable refusal = catchThrowable(job("wrong")::submit);

        assertThat(Explanations.ofProgram(refusal)).hasMessageContainingAll("s3a://reports/out", "fs.s3a.secret.key");
    }

    private Job job(String secret) throws IOException {
        JobConf configuration = Runner.HIBANA.configuration(folder);
        Map.of(
                        "fs.s3a.endpoint", "http://127.0.0.1:" + server.getPort(),
                        "fs.s3a.endpoint.region", "us-east-1",
                        "fs.s3a.path.style.access", "true",
                        "fs.s3a.impl.disable.cache", "true",
                        "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                        "fs.s3a.access.key", "identity",
                        "fs.s3a.secret.key", secret)
                .forEach(configuration::set);
        Job job = Job.getInstance(configuration);
        FileInputFormat.setInputPaths(job, Runner.path(Files.writeString(folder.resolve("in"), "a\nb\n")));
        FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path("s3a://reports/out"));
        return job;
    }
}
