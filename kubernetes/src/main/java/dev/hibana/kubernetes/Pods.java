package dev.hibana.kubernetes;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An application's pods, as the API server has them. */
final class Pods {
    /** What the Cluster Autoscaler and Karpenter say of a pod for which they add a node. */
    private static final Set<String> NODE_COMING = Set.of("TriggeredScaleUp", "Nominated");

    private final KubernetesClient client;
    private final OwnerJob owner;
    private final Pod model;
    private final AtomicInteger lastNumber = new AtomicInteger();

    Pods(KubernetesClient client, OwnerJob owner, Pod model) {
        this.client = client;
        this.owner = owner;
        this.model = model;
    }

    String nextName() {
        return owner.name() + "-" + lastNumber.incrementAndGet();
    }

    void create(String name) {
        owner.add(model.edit().editMetadata().withName(name).endMetadata().build());
    }

    PodState state(String name) {
        return PodState.of(client.pods().withName(name).get());
    }

    void delete(String name) {
        client.pods().withName(name).delete();
    }

    boolean isNodeComing(String name) {
        return events(name).anyMatch(event -> event.getReason() != null && NODE_COMING.contains(event.getReason()));
    }

    /** What the pod's node complains of, such as a volume that it cannot mount. Empty if nothing. */
    String complaints(String name) {
        return events(name)
                .filter(event -> "Warning".equals(event.getType()))
                // Both are a normal part of starting.
                .filter(event ->
                        !"FailedScheduling".equals(event.getReason()) && !"Unhealthy".equals(event.getReason()))
                .map(Event::getMessage)
                .distinct()
                .collect(Collectors.joining("; "));
    }

    Refusal explain(KubernetesClientException failure) {
        return Refusal.of(failure, client);
    }

    private Stream<Event> events(String name) {
        return client.v1().events().withField("involvedObject.name", name).list().getItems().stream();
    }
}
