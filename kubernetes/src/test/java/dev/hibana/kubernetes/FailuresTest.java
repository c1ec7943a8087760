package dev.hibana.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hibana.Hibana;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailuresTest extends OnMockCluster {
    private static final String UNSCHEDULABLE = """
            phase: Pending
            conditions:
              - {type: PodScheduled, status: "False", reason: Unschedulable, message: "0/3 nodes are available: 3 Insufficient cpu."}
            """;

    private static void assertFails(Hibana.Builder builder, String... causeAndFix) {
        assertThatThrownBy(() -> runJob(builder)).hasMessageContainingAll(causeAndFix);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            k8s://arn:aws:eks:region:1:cluster/expired | does not accept the credentials | Log in again
            k8s://untrusted    | TLS with the Kubernetes API server | certificate-authority
            k8s://misnamed     | TLS with | 127.0.0.001 not verified
            k8s://tset         | has no context 'tset' | test, untrusted]
            k8s://dangling     | names a cluster | does not have
            k8s://?wait=soon   | should be k8s:// | ?wait=SECONDS
            k8s:test           | should be k8s:// | k8s://CONTEXT
            k8s://?template=no | pod template no | NoSuchFile
            """)
    void wrongUrlOrCredentials(String url, String cause, String fix) {
        assertFails(builder(url), cause, fix);
    }

    @Test
    void wrongSettings() {
        assertFails(Hibana.builder().cluster("k8s://"), "need an image", "--image");
        assertFails(builder("k8s://").queue("batch"), "no queues", "--namespace");
        assertFails(builder("k8s://").namespace("absent"), "no namespace absent", "--namespace");
        assertFails(builder("k8s://").namespace("a/../b"), "cannot be a namespace");
    }

    @ParameterizedTest
    @CsvSource({"create, jobs", "patch, jobs", "create, secrets", "create, pods", "get, pods"})
    void missingRight(String verb, String resource) {
        cluster.holdPodsAt("phase: Pending");
        server.refuse(verb + " " + resource, 403, ApiServer.forbidden(verb, resource));
        assertFails(builder("k8s://"), "cannot " + verb + " resource \"" + resource, "deploy/rbac.yaml");
    }

    @Test
    void serverDown() {
        server.refuse("create jobs", 503, "etcdserver: leader changed");
        assertFails(builder("k8s://"), server.url(), "is not available (etcdserver: leader changed)");
    }

    @Test
    void fullQuota() {
        server.refuse(
                "create pods",
                403,
                "pods \"p\" is forbidden: exceeded quota: team, requested: cpu=1, used: cpu=8, limited: cpu=8");
        assertFails(
                builder("k8s://?wait=0"), "exceeded quota: team, requested: cpu=1", "Raise its quota", "?wait=SECONDS");
    }

    @Test
    void refusedByAPolicy() {
        server.refuse("create pods", 403, "maximum memory usage per Container is 512Mi, but limit is 784Mi");
        assertFails(builder("k8s://"), "maximum memory usage", "--executor-memory");
    }

    @Test
    void unschedulable() {
        cluster.holdPodsAt(UNSCHEDULABLE);
        assertFails(builder("k8s://?wait=0"), "3 Insufficient cpu", "--executor-cores");
    }

    @Test
    void waitsForANodeThatIsBeingAddedUntilItsJobIsDeleted() throws Exception {
        cluster.holdPodsAt(UNSCHEDULABLE);
        try (Hibana hibana = builder("k8s://?wait=0").open()) {
            addEventOfFirstPod("Normal", "TriggeredScaleUp", "pod triggered scale-up");
            CompletableFuture<Integer> sum = meanwhile(() -> sum(hibana));
            cluster.await("there is a pod", () -> cluster.objects().size() == 3);
            assertThat(sum).failsWithin(Duration.ofSeconds(1)).withThrowableOfType(TimeoutException.class);

            server.administrator().resource(cluster.objects().get(0)).delete();
            assertThatThrownBy(sum::get).hasMessageContaining("has gone. Someone deleted it");
        }
    }

    @Test
    void volumeThatCannotBeMounted() {
        cluster.holdPodsAt("phase: Pending");
        try (Hibana hibana = builder("k8s://?wait=0").open()) {
            addEventOfFirstPod("Warning", "FailedMount", "configmap \"site\" not found");
            assertThatThrownBy(() -> sum(hibana)).hasMessageContaining("configmap \"site\" not found");
        }
    }

    private void addEventOfFirstPod(String type, String reason, String message) {
        String pod = cluster.objects().get(0).getMetadata().getName() + "-1";
        server.administrator()
                .resource(new EventBuilder()
                        .withNewMetadata()
                        .withName(pod)
                        .endMetadata()
                        .withNewInvolvedObject()
                        .withKind("Pod")
                        .withName(pod)
                        .endInvolvedObject()
                        .withType(type)
                        .withReason(reason)
                        .withMessage(message)
                        .build())
                .create();
    }

    @Test
    void imageThatCannotBePulled() {
        cluster.holdPodsAt("""
                phase: Pending
                containerStatuses:
                  - {name: executor, image: "example.com/hibana:1", state: {waiting: {reason: ErrImagePull, message: not found}}}
                """);
        assertFails(
                builder("k8s://"), "cannot get the image " + IMAGE + " (ErrImagePull: not found)", "imagePullSecrets");
    }

    @Test
    void imageWithoutHibana() {
        cluster.close();
        cluster = new Controllers(
                server, folder, new Image(Map.of("/opt/hibana", folder.toString()), List.of(), Map.of()));
        assertFails(builder("k8s://"), "exited with status 1", "ClassNotFoundException", "deploy/Dockerfile");
    }

    @Test
    void podThatTheDriverCannotReach() {
        cluster.holdPodsAt("---\n{phase: Running, podIP: %s, containerStatuses: [{name: executor, ready: true}]}"
                .formatted(PodProcess.freshAddress()));
        assertFails(builder("k8s://?wait=0"), "the driver cannot reach it", "deploy/driver.yaml");
    }

    @Test
    void aDriverInAPodUsesItsServiceAccountAndFollowsItsToken() throws IOException {
        Files.copy(server.certificate(), folder.resolve("ca.crt"));
        Files.writeString(folder.resolve("namespace"), ApiServer.NAMESPACE);
        Files.writeString(folder.resolve("token"), "expired-token");
        Map<String, String> environment = Map.of(
                "KUBERNETES_SERVICE_HOST", "localhost", "KUBERNETES_SERVICE_PORT", Integer.toString(server.port()));
        try (KubernetesClient client = new ClusterAccess(List.of(), environment, folder).connect(null, null)) {
            assertThatThrownBy(() -> client.pods().withName("absent").get()).hasMessageContaining("Unauthorized");
            Files.writeString(folder.resolve("token"), ApiServer.DRIVER_TOKEN);
            assertThat(client.pods().withName("absent").get()).isNull();
            assertThat(client.getNamespace()).isEqualTo(ApiServer.NAMESPACE);
        }
    }

    @Test
    void noKubeconfigOrADamagedOne() throws IOException {
        File file = folder.resolve("config").toFile();
        ClusterAccess access = new ClusterAccess(List.of(file), Map.of(), folder);
        assertThatThrownBy(() -> access.connect(null, null)).hasMessageContainingAll("no kubeconfig", "KUBECONFIG");

        Files.writeString(file.toPath(), "users: [{token: hunter2\n");
        assertThatThrownBy(() -> access.connect(null, null))
                .hasMessageContaining("cannot be read")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }
}
