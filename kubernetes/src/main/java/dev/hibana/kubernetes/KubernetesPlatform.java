package dev.hibana.kubernetes;

import dev.hibana.cluster.launch.ContainerPlatform;
import dev.hibana.cluster.launch.ExecutorListener;
import dev.hibana.cluster.launch.ExecutorProvider;
import dev.hibana.cluster.launch.ExecutorSpec;

/** Lets a program connect to {@code k8s://} and {@code k8s://CONTEXT}. */
public final class KubernetesPlatform implements ContainerPlatform {
    @Override
    public String scheme() {
        return "k8s";
    }

    @Override
    public ExecutorProvider open(String url, ExecutorSpec spec, ExecutorListener listener) {
        return PodProvider.open(KubernetesUrl.parse(url), spec, listener);
    }
}
