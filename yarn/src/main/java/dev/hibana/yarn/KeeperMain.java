package dev.hibana.yarn;

import static java.util.Objects.requireNonNull;

import dev.hibana.cluster.launch.ContainerSize;
import dev.hibana.cluster.launch.ExecutorKeeper;
import dev.hibana.net.Connection;
import dev.hibana.net.Handler;
import dev.hibana.yarn.YarnMessage.Listening;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.yarn.api.ApplicationConstants.Environment;

/** The first process of an executor's container. */
public final class KeeperMain {
    private KeeperMain() {}

    public static void main(String[] arguments) throws IOException {
        Briefing briefing = Briefing.ofThisContainer();
        String container = Briefing.variable(Environment.CONTAINER_ID.name());
        // YARN removes these with the application. Containers take the disks in turn.
        String[] disks = Briefing.variable(Environment.LOCAL_DIRS.name()).split(",", -1);
        Path scratch = Path.of(disks[Math.floorMod(container.hashCode(), disks.length)]);
        ContainerSize size = briefing.size();
        try (ExecutorKeeper keeper = new ExecutorKeeper(
                briefing.credentials(), briefing.binding(), scratch, size.cores(), size.heapBytes())) {
            Listening listening = new Listening(container, keeper.listen());
            try (Connection<YarnMessage> master = keeper.network()
                    .connect(requireNonNull(briefing.master()), YarnMessage.PROTOCOL, new Handler<>() {})) {
                master.send(listening);
                keeper.awaitEnd();
            }
        }
    }
}
