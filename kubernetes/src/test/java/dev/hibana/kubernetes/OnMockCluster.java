package dev.hibana.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hibana.Hibana;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a kubeconfig for the mock API server, and checks that it leaves nothing there. */
@Timeout(120)
abstract class OnMockCluster {
    static final String IMAGE = "example.com/hibana:1";

    static ApiServer server;

    @TempDir
    Path folder;

    Controllers cluster;

    @BeforeAll
    static void startServer() {
        System.setProperty("kubernetes.disable.autoConfig", "true");
        server = new ApiServer();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @BeforeEach
    void startControllers() throws IOException {
        System.setProperty(
                "kubeconfig",
                Files.writeString(folder.resolve("kubeconfig"), server.kubeconfig())
                        .toString());
        cluster = new Controllers(server, folder, Image.ofClassPath());
    }

    @AfterEach
    void leavesNothing() throws Exception {
        server.relent();
        try {
            cluster.await(
                    "all is collected",
                    () -> cluster.objects().isEmpty() && cluster.running().isEmpty());
        } finally {
            cluster.close();
            cluster.objects()
                    .forEach(left -> server.administrator().resource(left).delete());
        }
    }

    static Hibana.Builder builder(String url) {
        return Hibana.builder()
                .cluster(url)
                .image(IMAGE)
                .executors(1)
                .executorCores(1)
                .executorMemory(256L << 20);
    }

    static int sum(Hibana hibana) {
        return hibana.parallelize(List.of(1, 2, 3), 2).reduce(Integer::sum);
    }

    /** Not in the common pool, which on Java 25 and two cores has only one thread. */
    static <T> CompletableFuture<T> meanwhile(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }

    static void runJob(Hibana.Builder builder) {
        try (Hibana hibana = builder.open()) {
            assertThat(sum(hibana)).isEqualTo(6);
        }
    }
}
