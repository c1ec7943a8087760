package dev.hibana.ui.web;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.hibana.engine.threads.DaemonThreads;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A small, read-only HTTP server. Tokens come in the Authorization header: a cookie would also go to every other port
 * of the machine, and an address would end up in logs.
 */
public final class WebServer implements AutoCloseable {
    /** Any port, for the sake of tunnels. Another name means that some site has pointed its own at this machine. */
    private static final Pattern LOOPBACK_HOST = Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

    private final Map<String, Route> routes = new HashMap<>();
    private final boolean checksHost;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(DaemonThreads.named("hibana-web"));

    private WebServer(InetSocketAddress address, boolean checksHost, List<Route> served) throws IOException {
        this.checksHost = checksHost;
        served.forEach(route -> routes.put(route.path(), route));
        try {
            server = HttpServer.create(address, 0);
        } catch (BindException e) {
            throw new IOException(
                    "Cannot listen on " + address.getHostString() + ":" + address.getPort() + ": " + e.getMessage(), e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        // The server's own thread keeps the JVM alive unless a daemon starts it.
        CompletableFuture.runAsync(server::start, threads).join();
    }

    /** Port 0 takes any that is free. */
    public static WebServer onLoopback(int port, List<Route> routes) throws IOException {
        return new WebServer(
                new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), true, routes);
    }

    /** For programs on other machines, which may know this one by any name. */
    public static WebServer on(InetSocketAddress address, Route route) throws IOException {
        if (address.isUnresolved()) {
            throw new IOException("Cannot listen on " + address.getHostString() + ": there is no such host");
        }
        return new WebServer(address, false, List.of(route));
    }

    public int port() {
        return server.getAddress().getPort();
    }

    /** Where it is on this machine, with no token and no final slash. */
    public String origin() {
        return "http://127.0.0.1:" + port();
    }

    /** A browser sends nobody the part after the #. The page takes the token from there, and out of the address. */
    public String link(Token token) {
        return origin() + "/#token=" + token.reveal();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            Headers request = exchange.getRequestHeaders();
            Route route = routes.get(exchange.getRequestURI().getPath());
            if (checksHost
                    && !LOOPBACK_HOST
                            .matcher(String.valueOf(request.getFirst("Host")))
                            .matches()) {
                refuse(exchange, 403, "This page answers only to 127.0.0.1 and localhost.");
            } else if (!exchange.getRequestMethod().equals("GET")) {
                exchange.getResponseHeaders().set("Allow", "GET");
                exchange.sendResponseHeaders(405, -1);
            } else if (route == null) {
                refuse(exchange, 404, "There is nothing here.");
            } else if (route.token() != null && !route.token().isIn(request.getFirst("Authorization"))) {
                exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
                refuse(exchange, 401, "This needs its token, in the header 'Authorization: Bearer TOKEN'.");
            } else {
                serve(exchange, route);
            }
        }
    }

    private static void serve(HttpExchange exchange, Route route) throws IOException {
        Route.Body body;
        try {
            body = route.answer().to(parameters(exchange.getRequestURI().getRawQuery()));
        } catch (IllegalArgumentException e) {
            refuse(exchange, 400, String.valueOf(e.getMessage()));
            return;
        } catch (NoSuchFileException e) {
            refuse(exchange, 404, "There is no " + e.getFile());
            return;
        } catch (IOException e) {
            refuse(exchange, 503, String.valueOf(e.getMessage()));
            return;
        }
        send(exchange, 200, route.contentType(), body);
    }

    private static Map<String, String> parameters(@Nullable String query) {
        Map<String, String> parameters = new HashMap<>();
        for (String pair : query == null ? new String[0] : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            parameters.put(parts[0], parts.length == 1 ? "" : URLDecoder.decode(parts[1], StandardCharsets.UTF_8));
        }
        return parameters;
    }

    private static void refuse(HttpExchange exchange, int status, String why) throws IOException {
        send(
                exchange,
                status,
                "text/plain; charset=utf-8",
                out -> out.write((why + "\n").getBytes(StandardCharsets.UTF_8)));
    }

    private static void send(HttpExchange exchange, int status, String type, Route.Body body) throws IOException {
        Headers headers = exchange.getResponseHeaders();
        headers.set("Content-Type", type);
        headers.set("Cache-Control", "no-store");
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("Content-Security-Policy", "frame-ancestors 'none'");
        headers.set("Cross-Origin-Resource-Policy", "same-origin");
        exchange.sendResponseHeaders(status, 0);
        body.write(exchange.getResponseBody());
    }
}
