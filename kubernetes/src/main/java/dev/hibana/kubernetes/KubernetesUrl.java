package dev.hibana.kubernetes;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * {@code k8s://[CONTEXT][?template=FILE&wait=SECONDS]}.
 *
 * @param context of the kubeconfig, or null for the current one or the driver's own cluster
 * @param template a partial pod to lay over each executor's
 * @param patience how long an application that has never had an executor waits for an obstacle to clear
 */
record KubernetesUrl(@Nullable String context, @Nullable Path template, Duration patience) {
    private static final String PREFIX = "k8s://";
    private static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(30);

    // Not a java.net.URI, because contexts have names such as "arn:aws:eks:region:account:cluster/name".
    static KubernetesUrl parse(String url) {
        if (!url.startsWith(PREFIX)) {
            throw malformed(url);
        }
        String[] parts = url.substring(PREFIX.length()).split("\\?", 2);
        Path template = null;
        Duration patience = DEFAULT_PATIENCE;
        for (String option : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
            String value = option.substring(option.indexOf('=') + 1);
            if (option.matches("template=.+")) {
                template = Path.of(value);
            } else if (option.matches("wait=\\d{1,9}")) {
                patience = Duration.ofSeconds(Long.parseLong(value));
            } else {
                throw malformed(url);
            }
        }
        return new KubernetesUrl(parts[0].isEmpty() ? null : parts[0], template, patience);
    }

    private static IllegalArgumentException malformed(String url) {
        return new IllegalArgumentException("'" + url + "' should be k8s:// or k8s://CONTEXT,"
                + " with ?template=FILE or ?wait=SECONDS after it if need be, joined by &");
    }
}
