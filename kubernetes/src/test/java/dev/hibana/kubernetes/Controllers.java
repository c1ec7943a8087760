package dev.hibana.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateTerminatedBuilder;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A simulation of what acts on an API server's objects: a kubelet that runs {@link PodProcess}es, a Job's deadline and
 * time to live, and the garbage collector.
 */
final class Controllers implements AutoCloseable {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private final KubernetesClient api;
    private final Path folder;
    private final Image image;
    private final Map<String, PodProcess> running = new ConcurrentHashMap<>();
    private final Set<String> seen = new HashSet<>();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> loop;
    private volatile Duration skipped = Duration.ZERO;
    private volatile @Nullable String statusOfNewPods;

    Controllers(ApiServer server, Path folder, Image image) {
        this.api = server.administrator();
        this.folder = folder;
        this.image = image;
        this.loop = thread.scheduleWithFixedDelay(this::reconcile, 0, 100, TimeUnit.MILLISECONDS);
    }

    /** Gives new pods this status, in YAML, and does not run them. Null runs them again. */
    void holdPodsAt(@Nullable String status) {
        statusOfNewPods = status;
    }

    void skip(Duration time) {
        skipped = time;
    }

    Map<String, PodProcess> running() {
        return running;
    }

    List<HasMetadata> objects() {
        List<HasMetadata> all = new ArrayList<>(api.batch().v1().jobs().list().getItems());
        all.addAll(api.secrets().list().getItems());
        all.addAll(api.pods().list().getItems());
        return all;
    }

    void await(String what, BooleanSupplier condition) throws InterruptedException, ExecutionException {
        Stopwatch waited = new Stopwatch();
        while (!condition.getAsBoolean()) {
            if (loop.isDone()) {
                loop.get();
            }
            assertThat(waited.elapsed()).as("the wait until " + what).isLessThan(Duration.ofMinutes(1));
            Thread.sleep(50);
        }
    }

    private void reconcile() {
        // Dependents first, so that an owner is never newer than the list of owners.
        List<Pod> pods = api.pods().list().getItems();
        List<Secret> secrets = api.secrets().list().getItems();
        Set<String> owners = new HashSet<>();
        for (Job job : api.batch().v1().jobs().list().getItems()) {
            Instant end = Instant.parse(job.getMetadata().getCreationTimestamp())
                    .plusSeconds(job.getSpec().getActiveDeadlineSeconds()
                            + job.getSpec().getTtlSecondsAfterFinished());
            if (Instant.now().plus(skipped).isAfter(end)) {
                api.resource(job).delete();
            } else {
                owners.add(job.getMetadata().getUid());
            }
        }
        Stream.<HasMetadata>concat(pods.stream(), secrets.stream())
                .filter(object -> object.getMetadata().getOwnerReferences().stream()
                        .anyMatch(owner -> !owners.contains(owner.getUid())))
                .forEach(orphan -> api.resource(orphan).delete());
        for (String name : List.copyOf(running.keySet())) {
            if (pods.stream().noneMatch(pod -> pod.getMetadata().getName().equals(name))) {
                running.remove(name).close();
            }
        }
        for (Pod pod : pods) {
            try {
                tend(
                        pod,
                        secrets.stream()
                                .collect(Collectors.toMap(
                                        secret -> secret.getMetadata().getName(), secret -> secret)));
            } catch (KubernetesClientException e) {
                assertThat(e.getCode()).as("a pod may be deleted meanwhile").isEqualTo(404);
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private void tend(Pod pod, Map<String, Secret> secrets) throws IOException, InterruptedException {
        String name = pod.getMetadata().getName();
        String held = statusOfNewPods;
        PodProcess process = running.get(name);
        if (process == null) {
            if (held != null && !seen.contains(name)) {
                report(pod, YAML.unmarshal(held, PodStatus.class));
            } else if (secrets.containsKey(pod.getMetadata().getLabels().get(ExecutorPod.APPLICATION_LABEL))
                    && seen.add(name)) {
                running.put(
                        name, new PodProcess(folder, name, PodProcess.freshAddress(), pod.getSpec(), image, secrets));
            }
            return;
        }
        ContainerStatusBuilder container = new ContainerStatusBuilder()
                .withName(pod.getSpec().getContainers().get(0).getName());
        PodStatusBuilder status = new PodStatusBuilder()
                .withPodIP(process.address())
                .withConditions(new PodConditionBuilder()
                        .withType("PodScheduled")
                        .withStatus("True")
                        .build());
        if (!process.process().isAlive()) {
            int code = process.process().exitValue();
            ContainerStateTerminated end = new ContainerStateTerminatedBuilder()
                    .withExitCode(code)
                    .withReason(code == 0 ? "Completed" : "Error")
                    .withMessage(code == 0 ? null : process.log())
                    .build();
            container.withReady(false).withState(new ContainerState(null, end, null));
            report(
                    pod,
                    status.withPhase(code == 0 ? "Succeeded" : "Failed")
                            .withContainerStatuses(container.build())
                            .build());
            running.remove(name).close();
        } else if (!(PodState.of(pod) instanceof PodState.Listening) && process.passesStartupProbe()) {
            report(
                    pod,
                    status.withPhase("Running")
                            .withContainerStatuses(container.withReady(true).build())
                            .build());
        }
    }

    private void report(Pod pod, PodStatus status) {
        if (!status.equals(pod.getStatus())) {
            api.resource(pod)
                    .patch(
                            PatchContext.of(PatchType.JSON_MERGE),
                            YAML.asJson(Map.of("spec", Map.of("nodeName", "machine"), "status", status)));
        }
    }

    @Override
    public void close() {
        loop.cancel(false);
        CompletableFuture.runAsync(() -> running.values().forEach(PodProcess::close), thread)
                .join();
        thread.shutdown();
    }
}
