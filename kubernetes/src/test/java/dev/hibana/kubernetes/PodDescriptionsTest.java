package dev.hibana.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hibana.HibanaException;
import dev.hibana.cluster.launch.ContainerSize;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PodDescriptionsTest {
    private static final Pod POD = ExecutorPod.describe("hibana-test", "image", new ContainerSize(1, 2, 2L << 30));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "単語",
                "-x-",
                "/a/Word Count.java",
                "com.example.a.very.long.name.of.a.package.of.nightly.reports.Main$Job"
            })
    void anyTitleGivesValidNames(String title) {
        assertThat(ExecutorPod.applicationName(title) + "-" + Integer.MAX_VALUE)
                .matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\uFEFF"})
    void aTemplateAddsReplacesAndRemoves(String byteOrderMark) throws IOException {
        Pod pod = withTemplate(byteOrderMark + """
                spec:
                  imagePullSecrets: [{name: registry}]
                  tolerations: [{key: spot, operator: Exists}]
                  containers:
                    - name: executor
                      env: [{name: GREETING, value: "こんにちは ${HOME}"}]
                      resources: {limits: {cpu: null, memory: 9Gi}}
                  volumes:
                    - {name: scratch, emptyDir: null, hostPath: {path: /ssd}}
                    - {name: keys, secret: {secretName: keys, defaultMode: 0440}}
                """.replace("\n", "\r\n"));

        assertThat(pod.getSpec().getImagePullSecrets()).containsExactly(new LocalObjectReference("registry"));
        assertThat(pod.getSpec().getTolerations()).hasSize(1);
        assertThat(pod.getSpec().getContainers()).singleElement().satisfies(container -> {
            assertThat(container.getCommand())
                    .isEqualTo(POD.getSpec().getContainers().get(0).getCommand());
            assertThat(container.getEnv()).extracting(EnvVar::getValue).containsExactly(null, "こんにちは ${HOME}");
            assertThat(container.getResources().getLimits()).isEqualTo(Map.of("memory", new Quantity("9Gi")));
        });
        List<Volume> volumes = pod.getSpec().getVolumes();
        assertThat(volumes).extracting(Volume::getName).containsExactly("credentials", "scratch", "tmp", "keys");
        assertThat(volumes.get(1).getEmptyDir()).isNull();
        assertThat(volumes.get(3).getSecret().getDefaultMode()).isEqualTo(0440);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spec: {nodeSelecter: {disk: ssd}} | PodSpec.nodeSelecter
            kind: Deployment                  | used: its kind is 'Deployment'
            spec: null                        | its spec is empty
            {"spec": {}, "spec": {}}          | duplicate key spec
            [spec]                            | should hold a Pod's fields
            spec: {tolerations: all}          | cannot be used
            spec: [                           | cannot be used
            ''                                | it is empty
            """)
    void aWrongTemplateIsRefused(String template, String cause) {
        assertThatThrownBy(() -> withTemplate(template))
                .isInstanceOf(HibanaException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aSecondDocumentIsRefused() {
        assertThatThrownBy(() -> withTemplate("spec: {priority: 1}\n---\nspec: {priority: 2}\n"))
                .hasMessageContaining("it holds 2 documents");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "---\nspec: {nodeSelector: {driver: 1.10}}\n---\n",
                "{\n\t\"spec\": {\n\t\t\"nodeSelector\":{\"driver\":1.10}}\n}"
            })
    void aVersionStaysAsItWasWritten(String template) throws IOException {
        assertThat(withTemplate(template).getSpec().getNodeSelector()).containsEntry("driver", "1.10");
    }

    private Pod withTemplate(String text) throws IOException {
        return PodOverlay.apply(Files.writeString(folder.resolve("pod.yaml"), text), POD);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {containerStatuses: [{name: executor, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]} | more than its memory limit
            {phase: Failed, reason: Evicted, message: low on ephemeral-storage} | (Evicted: low on ephemeral-storage)
            {conditions: [{type: DisruptionTarget, status: "True", reason: PreemptionByScheduler}]} | taken away (PreemptionByScheduler)
            {phase: Failed, initContainerStatuses: [{name: first, state: {terminated: {exitCode: 3}}}]} | exited with status 3
            {containerStatuses: [{name: executor, state: {waiting: {reason: CreateContainerConfigError}}}]} | not root
            {containerStatuses: [{name: executor, state: {waiting: {reason: ContainerCreating}}}]} | Starting
            {podIP: "::1", initContainerStatuses: [{name: first, ready: true, state: {terminated: {exitCode: 0}}}], containerStatuses: [{name: executor, ready: true}]} | [::1]:7741
            """)
    void aStatusIsExplained(String status, String meaning) {
        Pod pod = POD.edit()
                .withStatus(new KubernetesSerialization().unmarshal("---\n" + status, PodStatus.class))
                .build();
        assertThat(PodState.of(pod).toString()).contains(meaning);
    }

    @Test
    void everyManifestFitsTheApiAndEveryPodIsRestricted() throws IOException {
        List<HasMetadata> objects;
        try (Stream<Path> files = Files.list(Manifests.FOLDER)) {
            objects = files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".yaml"))
                    .flatMap(name -> Manifests.read(name).stream())
                    .toList();
        }
        assertThat(objects).hasSize(7).doesNotHaveAnyElementsOfTypes(GenericKubernetesResource.class);
        assertThat(UnknownFields.of(objects)).isEmpty();

        assertThat(List.of(
                        POD.getSpec(),
                        Manifests.find("driver.yaml", Job.class)
                                .getSpec()
                                .getTemplate()
                                .getSpec(),
                        Manifests.find("master.yaml", StatefulSet.class)
                                .getSpec()
                                .getTemplate()
                                .getSpec(),
                        Manifests.find("nodes.yaml", StatefulSet.class)
                                .getSpec()
                                .getTemplate()
                                .getSpec()))
                .allSatisfy(pod -> {
                    assertThat(pod.getSecurityContext().getRunAsNonRoot()).isTrue();
                    assertThat(pod.getSecurityContext().getSeccompProfile().getType())
                            .isEqualTo("RuntimeDefault");
                    assertThat(Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream()))
                            .extracting(Container::getSecurityContext)
                            .allSatisfy(context -> {
                                assertThat(context.getAllowPrivilegeEscalation())
                                        .isFalse();
                                assertThat(context.getCapabilities().getDrop()).containsExactly("ALL");
                            });
                });
    }
}
