package dev.hibana.kubernetes;

import dev.hibana.HibanaException;
import dev.hibana.net.Address;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the API server and the credentials as kubectl does. Left to itself, the client would take the current context
 * for a misspelt one, and dial a default host when it has none.
 *
 * @param serviceAccount the folder in which a pod finds its token
 */
record ClusterAccess(List<File> kubeconfigs, Map<String, String> environment, Path serviceAccount) {
    private static final int REQUEST_RETRIES = 2;

    static ClusterAccess ofThisProcess() {
        return new ClusterAccess(
                Config.getKubeconfigFilenames().stream().map(File::new).toList(),
                System.getenv(),
                Path.of("/var/run/secrets/kubernetes.io/serviceaccount"));
    }

    /** A null context or namespace is the current one. */
    KubernetesClient connect(@Nullable String context, @Nullable String namespace) {
        List<File> files = kubeconfigs.stream()
                .filter(file -> file.isFile() && file.length() > 0)
                .toList();
        Config config = files.isEmpty() ? ofOwnPod(context) : ofContext(context, files);
        config.setNamespace(
                namespace != null ? namespace : Objects.requireNonNullElse(config.getNamespace(), "default"));
        if (!config.getNamespace().matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")) {
            throw new IllegalArgumentException("'" + config.getNamespace()
                    + "' cannot be a namespace: its name is up to 63 small letters, digits and hyphens");
        }
        // The default of ten keeps a user waiting for minutes on a server that is down.
        config.setRequestRetryBackoffLimit(REQUEST_RETRIES);
        try {
            return new KubernetesClientBuilder()
                    .withConfig(config)
                    .withHttpClientFactory(new DaemonHttp())
                    .build();
        } catch (KubernetesClientException e) {
            throw new HibanaException(
                    "The certificates or key for " + config.getMasterUrl() + " cannot be read: " + Refusal.rootCause(e),
                    e);
        }
    }

    private Config ofOwnPod(@Nullable String context) {
        String host = environment.get("KUBERNETES_SERVICE_HOST");
        if (host == null || context != null) {
            throw new HibanaException("There is no kubeconfig at " + kubeconfigs
                    + ". Set KUBECONFIG to the file that kubectl uses, or run the driver in a pod, with plain k8s://");
        }
        int port = Integer.parseInt(environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443"));
        Config config = Config.empty();
        config.setMasterUrl("https://" + new Address(host, port) + "/");
        config.setNamespace(ofServiceAccount("namespace"));
        config.setCaCertFile(serviceAccount.resolve("ca.crt").toString());
        // The kubelet replaces the token before it expires.
        config.setOauthTokenProvider(() -> ofServiceAccount("token"));
        return config;
    }

    private String ofServiceAccount(String file) {
        try {
            return Files.readString(serviceAccount.resolve(file)).strip();
        } catch (IOException e) {
            throw new HibanaException(
                    "The driver's pod has no service account's " + file + " (" + e
                            + "). Give it a serviceAccountName, and automountServiceAccountToken: true",
                    e);
        }
    }

    private static Config ofContext(@Nullable String asked, List<File> files) {
        String chosen = asked;
        Set<String> contexts = new TreeSet<>();
        for (File file : files) {
            io.fabric8.kubernetes.api.model.Config kubeconfig = read(file);
            kubeconfig.getContexts().forEach(context -> contexts.add(context.getName()));
            if (chosen == null || chosen.isEmpty()) {
                chosen = kubeconfig.getCurrentContext();
            }
        }
        if (chosen == null || !contexts.contains(chosen)) {
            throw new HibanaException("The kubeconfig " + files + " has no "
                    + (asked == null ? "current context" : "context '" + asked + "'")
                    + ". Use k8s://CONTEXT with one of " + contexts);
        }
        // Only an automatic configuration reads several files again when a token has to be renewed.
        Config config = files.size() == 1 ? Config.fromKubeconfig(chosen, files.get(0)) : Config.autoConfigure(chosen);
        if (config.getFileWithCluster() == null) {
            throw new HibanaException(
                    "The context '" + chosen + "' names a cluster that the kubeconfig " + files + " does not have");
        }
        return config;
    }

    private static io.fabric8.kubernetes.api.model.Config read(File file) {
        try {
            io.fabric8.kubernetes.api.model.Config kubeconfig = KubeConfigUtils.parseConfig(file);
            kubeconfig.setContexts(Objects.requireNonNullElse(kubeconfig.getContexts(), List.of()));
            return kubeconfig;
        } catch (RuntimeException e) {
            // A parser's message quotes the file, which holds secrets.
            throw new HibanaException("The kubeconfig " + file + " cannot be read ("
                    + e.getClass().getSimpleName() + "); 'kubectl config view' says why");
        }
    }
}
