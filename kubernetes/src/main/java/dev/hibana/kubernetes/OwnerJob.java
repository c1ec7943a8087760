package dev.hibana.kubernetes;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.hibana.net.Credentials;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Stands for an application in the cluster, and owns its Secret and pods. It is a Job that runs nothing, and whose
 * deadline the driver keeps putting off. Once the driver stops, for whatever reason and wherever it ran, Kubernetes
 * fails the Job, deletes it, and collects what it owned.
 */
final class OwnerJob {
    static final Duration RENEWAL = Duration.ofSeconds(30);

    /** Long enough for a running application to outlast an upgrade of the API server. */
    static final Duration LEASE = Duration.ofMinutes(10);

    private static final Logger LOG = System.getLogger(OwnerJob.class.getName());

    private final KubernetesClient client;
    private final Job job;
    private final Instant created = Instant.now();
    private final long createdNanos = System.nanoTime();

    private OwnerJob(KubernetesClient client, Job job) {
        this.client = client;
        this.job = job;
    }

    static OwnerJob create(KubernetesClient client, String name, Pod pod) {
        Job job = new JobBuilder()
                .withNewMetadata()
                .withName(name)
                .addToLabels("app.kubernetes.io/name", "hibana")
                .addToLabels(ExecutorPod.APPLICATION_LABEL, name)
                .endMetadata()
                .withNewSpec()
                .withParallelism(0)
                .withActiveDeadlineSeconds(LEASE.toSeconds())
                .withTtlSecondsAfterFinished(0)
                // Never run, but required, and held to the same policies as the pods.
                .withTemplate(new PodTemplateSpec(pod.getMetadata(), pod.getSpec()))
                .endSpec()
                .build();
        return new OwnerJob(
                client,
                createOnce(client, job).orElseGet(() -> client.resource(job).require()));
    }

    String name() {
        return job.getMetadata().getName();
    }

    void addSecret(Credentials credentials) {
        add(new SecretBuilder()
                .withNewMetadata()
                .withName(name())
                .withLabels(job.getMetadata().getLabels())
                .endMetadata()
                .withImmutable(true)
                .addToData(
                        Credentials.FILE_NAME,
                        Base64.getEncoder().encodeToString(credentials.toPem().getBytes(US_ASCII)))
                .build());
    }

    /** Creates something that goes when this does. */
    void add(HasMetadata dependent) {
        // Not as its controller: a Job disowns the pods that it controls and its selector does not match.
        dependent
                .getMetadata()
                .setOwnerReferences(List.of(new OwnerReferenceBuilder()
                        .withApiVersion(job.getApiVersion())
                        .withKind(job.getKind())
                        .withName(name())
                        .withUid(job.getMetadata().getUid())
                        .build()));
        createOnce(client, dependent);
    }

    /** Puts the deadline off, or returns false if the Job has gone. */
    boolean renew() {
        // The first clock stands still while a laptop sleeps, and the second can be set back.
        long age = Math.max(
                TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - createdNanos),
                Duration.between(created, Instant.now()).toSeconds());
        String patch = "{\"spec\":{\"activeDeadlineSeconds\":" + (age + LEASE.toSeconds()) + "}}";
        try {
            return !client.resource(job)
                    .patch(PatchContext.of(PatchType.JSON_MERGE), patch)
                    .isMarkedForDeletion();
        } catch (KubernetesClientException e) {
            if (e.getCode() == HTTP_NOT_FOUND) {
                return false;
            }
            throw e;
        }
    }

    void delete() {
        try {
            // The API's default for a Job is to orphan its pods.
            client.resource(job)
                    .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                    .delete();
        } catch (KubernetesClientException e) {
            LOG.log(
                    Level.WARNING,
                    "The Job " + name() + " and its pods stay for up to " + LEASE.toMinutes() + " minutes: "
                            + Refusal.of(e, client).reason());
        }
    }

    private static <T extends HasMetadata> Optional<T> createOnce(KubernetesClient client, T resource) {
        try {
            return Optional.of(client.resource(resource).create());
        } catch (KubernetesClientException e) {
            if (Refusal.alreadyExists(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
