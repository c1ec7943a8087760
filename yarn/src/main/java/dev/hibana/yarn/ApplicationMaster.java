package dev.hibana.yarn;

import dev.hibana.engine.threads.DaemonThreads;
import dev.hibana.net.Address;
import dev.hibana.net.Connection;
import dev.hibana.net.Handler;
import dev.hibana.net.Network;
import dev.hibana.net.NetworkException;
import dev.hibana.yarn.YarnMessage.Keep;
import dev.hibana.yarn.YarnMessage.Leave;
import dev.hibana.yarn.YarnMessage.Listening;
import dev.hibana.yarn.YarnMessage.Release;
import dev.hibana.yarn.YarnMessage.TooLarge;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/** Stands in YARN for a driver, and ends the application as soon as that driver has gone. */
public final class ApplicationMaster {
    private static final Duration DRIVER_WAIT = Duration.ofSeconds(60);
    private static final long EAGER_HEARTBEAT_MILLIS = 200;
    private static final long HEARTBEAT_MILLIS = 1_000;
    private static final long NODE_WAIT_MILLIS = 15_000;

    /** A container ends with its executor unless it is frozen, and to release it first would hide why it ended. */
    private static final long RELEASE_DELAY_SECONDS = 5;

    private record Outcome(FinalApplicationStatus status, String diagnostics) {}

    private final Briefing briefing;
    private final AMRMClient<ContainerRequest> resourceManager;
    private final NMClient nodeManagers;
    private final Address address;
    private final Resource size;
    private final Containers containers;

    /** Work for the main thread, to which the rest of the state belongs. */
    private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();

    private final Resource largest;
    private @Nullable Connection<YarnMessage> driver;
    private @Nullable Outcome outcome;

    private ApplicationMaster(Briefing briefing, Configuration site, Network network)
            throws IOException, YarnException {
        this.briefing = briefing;
        size = Resource.newInstance(briefing.size().mebibytes(), briefing.size().cores());
        resourceManager = AMRMClient.createAMRMClient();
        resourceManager.init(site);
        resourceManager.start();
        nodeManagers = NMClient.createNMClient();
        nodeManagers.init(site);
        nodeManagers.start();
        containers = new Containers(resourceManager, size, this::start, this::tellDriver);
        address = network.listen(briefing.binding(), YarnMessage.PROTOCOL.servedBy(new Callers()))
                .address();
        largest = resourceManager
                .registerApplicationMaster(address.host(), address.port(), "")
                .getMaximumResourceCapability();
    }

    public static void main(String[] arguments) {
        int status = 1;
        try {
            Briefing briefing = Briefing.ofThisContainer();
            Configuration site = Bundle.readSettings();
            site.setLong(YarnConfiguration.CLIENT_NM_CONNECT_MAX_WAIT_MS, NODE_WAIT_MILLIS);
            UserGroupInformation.setConfiguration(site);
            try (Network network = new Network(briefing.credentials())) {
                new ApplicationMaster(briefing, site, network).run(site);
            }
            status = 0;
        } catch (IOException | YarnException | InterruptedException | RuntimeException e) {
            System.getLogger(ApplicationMaster.class.getName()).log(Level.ERROR, "The application master failed", e);
        } finally {
            System.exit(status); // Hadoop's clients leave threads behind.
        }
    }

    private void run(Configuration site) throws IOException, YarnException, InterruptedException {
        long deadline = System.nanoTime() + DRIVER_WAIT.toNanos();
        while (outcome == null) {
            containers.heartbeat();
            Runnable event = events.poll(
                    containers.areAllHeld() ? HEARTBEAT_MILLIS : EAGER_HEARTBEAT_MILLIS, TimeUnit.MILLISECONDS);
            for (; event != null; event = events.poll()) {
                event.run();
            }
            if (driver == null && System.nanoTime() - deadline > 0) {
                end(FinalApplicationStatus.FAILED, "No driver dialled in " + DRIVER_WAIT.toSeconds() + " s");
            }
        }
        // First, since YARN may end this process at any time after it has unregistered.
        if (outcome.status() != FinalApplicationStatus.SUCCEEDED) {
            Staging.remove(briefing.staged(), site);
        }
        resourceManager.unregisterApplicationMaster(outcome.status(), outcome.diagnostics(), "");
    }

    private void handle(Connection<YarnMessage> caller, YarnMessage message) {
        if (message instanceof Keep keep) {
            driver = caller;
            if (size.getMemorySize() > largest.getMemorySize() || size.getVirtualCores() > largest.getVirtualCores()) {
                tellDriver(new TooLarge(largest.getMemorySize(), largest.getVirtualCores()));
            } else {
                containers.keep(keep);
            }
        } else if (message instanceof Listening keeper) {
            containers.listening(keeper);
        } else if (message instanceof Release release) {
            CompletableFuture.delayedExecutor(RELEASE_DELAY_SECONDS, TimeUnit.SECONDS, events::add)
                    .execute(() -> containers.release(release.container()));
        } else if (message instanceof Leave) {
            end(FinalApplicationStatus.SUCCEEDED, "");
        }
    }

    private void end(FinalApplicationStatus status, String diagnostics) {
        if (outcome == null) {
            outcome = new Outcome(status, diagnostics);
        }
    }

    private void tellDriver(YarnMessage message) {
        if (driver != null) {
            driver.send(message);
        }
    }

    private void start(Container container) {
        DaemonThreads.start("hibana-start-container", () -> {
            try {
                nodeManagers.startContainer(container, ContainerCommand.ofKeeper(briefing.reportingTo(address)));
            } catch (IOException | YarnException | RuntimeException e) {
                String id = container.getId().toString();
                events.add(() -> {
                    containers.release(id);
                    containers.ended(id, ContainerExitStatus.INVALID, "Its node manager did not start it: " + e);
                });
            }
        });
    }

    private final class Callers implements Handler<YarnMessage> {
        @Override
        public void onMessage(Connection<YarnMessage> caller, YarnMessage message) {
            events.add(() -> handle(caller, message));
        }

        @Override
        public void onClose(Connection<YarnMessage> caller, NetworkException cause) {
            events.add(() -> {
                if (caller.equals(driver)) {
                    end(FinalApplicationStatus.FAILED, "The driver has gone. " + cause.getMessage());
                }
            });
        }
    }
}
