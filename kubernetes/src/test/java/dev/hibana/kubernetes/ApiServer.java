package dev.hibana.kubernetes;

import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.mockwebserver.MockWebServer;
import io.fabric8.mockwebserver.http.Dispatcher;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** fabric8's mock API server, over TLS on loopback. It gives a driver's token the rights of {@code deploy/rbac.yaml}. */
final class ApiServer implements AutoCloseable {
    static final String NAMESPACE = "analytics";
    static final String DRIVER_TOKEN = "driver-token";

    private static final String ADMINISTRATOR_TOKEN = "administrator-token";
    private static final Pattern RESOURCE =
            Pattern.compile("/apis?/(?:(.*)/)?v1/namespaces/([^/]+)/(\\w+)(/[^/?]+)?(\\?.*)?");
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    /** Held, as the level would go with it. */
    private static final Logger REQUEST_LOG = Logger.getLogger(MockWebServer.class.getName());

    private final MockWebServer server = new MockWebServer();
    private final KubernetesCrudDispatcher store = new KubernetesCrudDispatcher();
    private final List<PolicyRule> rules =
            Manifests.find("rbac.yaml", Role.class).getRules();
    private final Map<String, Status> refusals = new ConcurrentHashMap<>();
    private final Set<String> answersToLose = ConcurrentHashMap.newKeySet();
    private final AtomicInteger timesRefused = new AtomicInteger();
    private final KubernetesClient administrator;

    ApiServer() {
        REQUEST_LOG.setLevel(Level.WARNING);
        server.useHttps();
        server.setDispatcher(new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                return answer(request);
            }
        });
        server.start(InetAddress.getLoopbackAddress(), 0);
        Config config = Config.empty();
        config.setMasterUrl(url() + "/");
        config.setNamespace(NAMESPACE);
        config.setCaCertFile(certificate().toString());
        config.setOauthToken(ADMINISTRATOR_TOKEN);
        administrator = new KubernetesClientBuilder().withConfig(config).build();
    }

    KubernetesClient administrator() {
        return administrator;
    }

    int port() {
        return server.getPort();
    }

    String url() {
        return "https://localhost:" + port();
    }

    Path certificate() {
        return Path.of(server.getSelfSignedCertificate().certificatePath());
    }

    /** Its current context is "test". "misnamed" spells the server's address as its certificate does not. */
    String kubeconfig() {
        return """
                apiVersion: v1
                kind: Config
                current-context: test
                clusters:
                  - {name: mock, cluster: {server: "%1$s", certificate-authority: "%2$s"}}
                  - {name: untrusted, cluster: {server: "%1$s"}}
                  - {name: misnamed, cluster: {server: "https://127.0.0.001:%5$d", certificate-authority: "%2$s"}}
                users:
                  - {name: driver, user: {token: %3$s}}
                  - {name: expired, user: {token: expired-token}}
                contexts:
                  - {name: test, context: {cluster: mock, user: driver, namespace: %4$s}}
                  - {name: "arn:aws:eks:region:1:cluster/expired", context: {cluster: mock, user: expired}}
                  - {name: untrusted, context: {cluster: untrusted, user: driver}}
                  - {name: misnamed, context: {cluster: misnamed, user: driver}}
                  - {name: dangling, context: {cluster: removed, user: driver}}
                """.formatted(url(), certificate(), DRIVER_TOKEN, NAMESPACE, port());
    }

    /** From now on refuses a driver's requests of a kind such as "create pods". */
    void refuse(String action, int code, String message) {
        refusals.put(action, status(code, message));
    }

    /** Carries out the next request of this kind, but answers as a proxy that has timed out. */
    void loseAnswer(String action) {
        answersToLose.add(action);
    }

    int timesRefused() {
        return timesRefused.get();
    }

    void relent() {
        timesRefused.set(0);
        answersToLose.clear();
        refusals.clear();
    }

    static String forbidden(String verb, String resource) {
        return "%s is forbidden: User \"ada\" cannot %s resource \"%1$s\" in the namespace \"%s\""
                .formatted(resource, verb, NAMESPACE);
    }

    private MockResponse answer(RecordedRequest request) {
        String authorization = request.getHeader("Authorization");
        if (("Bearer " + ADMINISTRATOR_TOKEN).equals(authorization)) {
            return store.dispatch(request);
        }
        if (!("Bearer " + DRIVER_TOKEN).equals(authorization)) {
            return response(status(401, "Unauthorized"));
        }
        Matcher path = RESOURCE.matcher(request.getPath());
        if (!path.matches()) {
            return response(status(404, "the server could not find " + request.getPath()));
        }
        if (!path.group(2).equals(NAMESPACE)) {
            return response(status(404, "namespaces \"" + path.group(2) + "\" not found"));
        }
        String verb = switch (request.getMethod()) {
            case "POST" -> "create";
            case "GET" -> path.group(4) == null ? "list" : "get";
            default -> request.getMethod().toLowerCase(Locale.ROOT);
        };
        String resource = path.group(3);
        if (rules.stream()
                .noneMatch(rule -> rule.getApiGroups().contains(Objects.toString(path.group(1), ""))
                        && rule.getResources().contains(resource)
                        && rule.getVerbs().contains(verb))) {
            return response(status(403, forbidden(verb, resource)));
        }
        Status refusal = refusals.get(verb + " " + resource);
        if (refusal != null) {
            timesRefused.incrementAndGet();
            return response(refusal);
        }
        MockResponse answer = carryOut(request);
        return answersToLose.remove(verb + " " + resource) ? response(status(504, "Timeout")) : answer;
    }

    /** Mends two ways in which the mock differs from a real server. */
    private MockResponse carryOut(RecordedRequest request) {
        if (request.getPath().contains("involvedObject.name")) {
            // It selects by no other field than the name, so the tests name an event after its pod.
            return store.handleGet(request.getPath().replace("involvedObject.name", "metadata.name"));
        }
        MockResponse answer = store.dispatch(request);
        return request.getMethod().equals("POST") && answer.code() == 409
                ? response(status(409, "it already exists")
                        .edit()
                        .withReason("AlreadyExists")
                        .build())
                : answer;
    }

    private static Status status(int code, String message) {
        return new StatusBuilder()
                .withStatus("Failure")
                .withCode(code)
                .withMessage(message)
                .build();
    }

    private static MockResponse response(Status status) {
        return new MockResponse().setResponseCode(status.getCode()).setBody(JSON.asJson(status));
    }

    @Override
    public void close() {
        administrator.close();
        server.shutdown();
    }
}
