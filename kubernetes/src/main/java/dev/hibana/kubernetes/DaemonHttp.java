package dev.hibana.kubernetes;

import dev.hibana.engine.threads.DaemonThreads;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import java.util.concurrent.Executors;
import okhttp3.Dispatcher;

/** Makes HTTP clients whose threads do not keep a program alive. */
final class DaemonHttp extends OkHttpClientFactory {
    @Override
    protected Dispatcher initDispatcher() {
        Dispatcher dispatcher =
                new Dispatcher(Executors.newCachedThreadPool(DaemonThreads.named("hibana-kubernetes-http")));
        // Each request has a caller that waits for it, and the lease's renewal must not queue behind the slots'.
        dispatcher.setMaxRequests(Integer.MAX_VALUE);
        dispatcher.setMaxRequestsPerHost(Integer.MAX_VALUE);
        return dispatcher;
    }
}
