package dev.hibana.cluster.launch;

import dev.hibana.cluster.launch.ExecutorEvent.Exited;
import dev.hibana.net.Address;
import dev.hibana.net.ByteStream;
import dev.hibana.net.Connection;
import dev.hibana.net.Handler;
import dev.hibana.net.Network;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An executor that a node or a keeper runs for this driver, for as long as the stream that asked for it stays open. */
final class NodeExecutor implements RunningExecutor {
    private final Network network;
    private final Address address;
    private final long grant;
    private final Consumer<ExecutorEvent> events;
    private @Nullable ByteStream stream;
    private @Nullable String killedBecause;

    NodeExecutor(Network network, Address address, long grant, Consumer<ExecutorEvent> events) {
        this.network = network;
        this.address = address;
        this.grant = grant;
        this.events = events;
    }

    @Override
    public void run() {
        String reason;
        try (Connection<LaunchMessage> node = network.connect(address, LaunchMessage.PROTOCOL, new Handler<>() {});
                ByteStream opened = node.open(new LaunchMessage.Start(grant, JvmCommand.regionalProperties()))) {
            adopt(opened);
            reason = relay(new EventStream(opened));
        } catch (IOException e) {
            reason = "its node is out of reach. " + e.getMessage();
        }
        events.accept(new Exited(reasonOr(reason)));
    }

    private String relay(EventStream from) throws IOException {
        while (true) {
            ExecutorEvent event = from.read();
            if (event instanceof Exited exit) {
                return exit.reason();
            }
            events.accept(event);
        }
    }

    @Override
    public synchronized void kill(String reason) {
        killedBecause = reasonOr(reason);
        if (stream != null) {
            try {
                stream.out().close();
            } catch (IOException broken) {
                stream.close();
            }
        }
    }

    private synchronized void adopt(ByteStream opened) {
        stream = opened;
        if (killedBecause != null) {
            kill(killedBecause);
        }
    }

    private synchronized String reasonOr(String otherwise) {
        return killedBecause == null ? otherwise : killedBecause;
    }
}
