package dev.hibana.kubernetes;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;

import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;

/**
 * Why a request to the API server failed.
 *
 * @param reason a clause with the cause, and a sentence with the fix
 * @param mayPass whether the same request could succeed later, with no one's help
 */
record Refusal(String reason, boolean mayPass) {
    private static final int TOO_MANY_REQUESTS = 429;

    static Refusal of(KubernetesClientException failure, KubernetesClient client) {
        int code = failure.getCode();
        String server = "the Kubernetes API server at " + client.getMasterUrl();
        Status status = failure.getStatus();
        String said = status == null || status.getMessage() == null ? rootCause(failure) : status.getMessage();
        if (causes(failure)
                .anyMatch(cause ->
                        cause instanceof SSLHandshakeException || cause instanceof SSLPeerUnverifiedException)) {
            return new Refusal(
                    "TLS with " + server + " failed (" + said
                            + "). Check the kubeconfig's server, certificate-authority and client certificate",
                    true);
        }
        if (code <= 0 || code == TOO_MANY_REQUESTS || code == HTTP_CONFLICT || code >= HTTP_INTERNAL_ERROR) {
            return new Refusal(server + " is not available (" + said + "). Check it with 'kubectl version'", true);
        }
        if (code == HTTP_UNAUTHORIZED || said.contains("system:anonymous")) {
            return new Refusal(
                    server + " does not accept the credentials. Log in again, until 'kubectl get pods' works", false);
        }
        if (code == HTTP_FORBIDDEN && said.contains("exceeded quota")) {
            return new Refusal(
                    "the namespace " + client.getNamespace() + " has no room ("
                            + said.substring(said.indexOf("exceeded quota"))
                            + "). Raise its quota, or lower --executor-cores or --executor-memory",
                    true);
        }
        if (code == HTTP_FORBIDDEN && said.contains(" cannot ")) {
            return new Refusal(
                    "a right is missing (" + said
                            + "). Bind the Role of deploy/rbac.yaml to that user, in the namespace "
                            + client.getNamespace(),
                    false);
        }
        if (code == HTTP_NOT_FOUND && said.startsWith("namespaces ")) {
            return new Refusal(
                    "there is no namespace " + client.getNamespace() + ". Create it, or name another with --namespace",
                    false);
        }
        return new Refusal(
                server + " refused (" + said + "). What the cluster demands of pods can be given with"
                        + " --executor-cores, --executor-memory or k8s://?template=FILE",
                false);
    }

    /** The client repeats a request whose answer was lost, and then finds its own work. */
    static boolean alreadyExists(KubernetesClientException failure) {
        return failure.getStatus() != null
                && "AlreadyExists".equals(failure.getStatus().getReason());
    }

    static String rootCause(Throwable failure) {
        return causes(failure).reduce(failure, (outer, inner) -> inner).toString();
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }
}
