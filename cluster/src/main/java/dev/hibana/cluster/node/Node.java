package dev.hibana.cluster.node;

import dev.hibana.cluster.launch.EventStream;
import dev.hibana.cluster.launch.ExecutorEvent;
import dev.hibana.cluster.launch.ExecutorProcess;
import dev.hibana.cluster.launch.JvmCommand;
import dev.hibana.cluster.launch.LaunchMessage;
import dev.hibana.cluster.master.MasterLink;
import dev.hibana.cluster.master.MasterMessage;
import dev.hibana.cluster.master.MasterMessage.Grant;
import dev.hibana.cluster.master.MasterMessage.Machine;
import dev.hibana.cluster.master.MasterMessage.Orders;
import dev.hibana.fs.chunk.ChunkServer;
import dev.hibana.fs.client.Mounts;
import dev.hibana.net.Address;
import dev.hibana.net.ByteStream;
import dev.hibana.net.Connection;
import dev.hibana.net.Credentials;
import dev.hibana.net.Handler;
import dev.hibana.net.Network;
import dev.hibana.net.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The node daemon. Its executors outlive the master, but not their driver or this process. */
public final class Node implements AutoCloseable {
    private static final long EXPIRY_CHECK_MILLIS = 1_000;
    private static final long CLOSE_MILLIS = 4_000;

    private final NodeSettings settings;
    private final Credentials credentials;
    private final Consumer<String> log;
    private final JvmCommand command;
    private final List<Path> scratchParents = new ArrayList<>();
    private final Network network;
    private final ChunkServer chunks;
    private final MasterLink master;

    // Guarded by this object's lock.
    private final Ledger ledger;
    private final Map<Long, ExecutorProcess> executors = new HashMap<>();
    private int launches;
    private boolean closed;

    /** Listens at once, and joins the master whenever that can be reached. */
    public Node(NodeSettings settings, Credentials credentials, Consumer<String> log) throws IOException {
        this.settings = settings;
        this.credentials = credentials;
        this.log = log;
        this.command = JvmCommand.forNode(settings.executorMainClass());
        for (Path disk : settings.disks()) {
            try {
                scratchParents.add(scratchOn(disk));
            } catch (IOException e) {
                // A node goes on with the disks that still work.
                if (scratchParents.isEmpty()
                        && disk.equals(settings.disks().get(settings.disks().size() - 1))) {
                    throw e;
                }
                log.accept(String.valueOf(e.getMessage()));
            }
        }
        this.network = new Network(credentials);
        try {
            this.chunks = new ChunkServer(
                    settings.disks().stream()
                            .map(disk -> disk.resolve("chunks"))
                            .toList(),
                    network,
                    log);
        } catch (IOException e) {
            network.close();
            throw e;
        }
        try {
            Address address = network.listen(settings.binding(), LaunchMessage.PROTOCOL.servedBy(new Drivers()))
                    .address();
            this.ledger = new Ledger(new Machine(
                    new SecureRandom().nextLong(),
                    settings.name(),
                    settings.rack(),
                    settings.cores(),
                    settings.memoryBytes(),
                    address,
                    ProcessHandle.current().pid()));
            log.accept("Node " + settings.name() + " is listening at " + address);
            chunks.start(settings.name(), settings.rack(), settings.binding().withPort(0), settings.masters());
        } catch (IOException | IllegalArgumentException e) {
            chunks.close();
            network.close();
            throw e;
        }
        this.master = new MasterLink(network, settings.masters(), new MasterEvents());
        master.repeat(this::expireGrants, EXPIRY_CHECK_MILLIS);
        master.connectWhenPossible();
    }

    /** The executors that it runs or keeps room for. */
    public synchronized List<MasterMessage.Held> held() {
        return ledger.held();
    }

    /** Ends the executors, and waits briefly for their files to go. */
    @Override
    public void close() {
        master.close();
        endExecutors();
        network.close();
        chunks.close();
    }

    private synchronized void endExecutors() {
        closed = true;
        executors.values().forEach(executor -> executor.kill("its node was stopped"));
        long deadline = now() + CLOSE_MILLIS;
        try {
            while (!executors.isEmpty() && now() < deadline) {
                wait(Math.max(1, deadline - now()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Path scratchOn(Path disk) throws IOException {
        try {
            Path scratch = PrivateFiles.createFolder(disk.resolve("scratch"));
            Files.delete(Files.createTempFile(scratch, "probe", null));
            return scratch;
        } catch (IOException e) {
            throw new IOException("Cannot write in the folder " + disk + ": " + e, e);
        }
    }

    /** Only on the link's thread, so that a report meant for one connection never goes out on the next. */
    private synchronized void report() {
        master.send(ledger.report());
    }

    private synchronized void expireGrants() {
        if (ledger.expire(now())) {
            report();
        }
    }

    private synchronized void obey(Orders orders) {
        for (long grant : ledger.obey(orders, now())) {
            ExecutorProcess executor = executors.get(grant);
            if (executor != null) {
                executor.kill("the master took its cores back");
            }
        }
        report();
    }

    private synchronized ExecutorProcess claim(LaunchMessage.Start start, EventStream driver) throws IOException {
        Grant grant = closed ? null : ledger.claim(start.grant());
        if (grant == null) {
            throw new IOException("the node no longer holds cores for this executor");
        }
        Map<String, String> properties = new HashMap<>(start.properties());
        properties.put(Mounts.NODE_PROPERTY, settings.name());
        properties.put(Mounts.RACK_PROPERTY, settings.rack());
        ExecutorProcess.Launch launch = new ExecutorProcess.Launch(
                command.with(grant.cores(), grant.heapBytes(), properties),
                credentials,
                settings.binding().withPort(0),
                grant.cores(),
                scratchParents.get(Math.floorMod(launches++, scratchParents.size())),
                true);
        ExecutorProcess executor = new ExecutorProcess(launch, event -> {
            record(grant, event);
            driver.write(event);
        });
        executors.put(grant.id(), executor);
        master.execute(this::report);
        return executor;
    }

    private synchronized void record(Grant grant, ExecutorEvent event) {
        String name = "Executor " + Long.toHexString(grant.id());
        if (event instanceof ExecutorEvent.Ready ready) {
            ledger.started(grant, ready.pid());
            log.accept(name + " started with pid " + ready.pid() + ", " + grant.cores() + " cores and "
                    + (grant.heapBytes() >> 20) + " MiB");
            master.execute(this::report);
        } else if (event instanceof ExecutorEvent.Exited exit) {
            ledger.ended(grant.id());
            executors.remove(grant.id());
            notifyAll();
            log.accept(name + " ended: " + exit.reason());
            master.execute(this::report);
        }
    }

    private static long now() {
        return System.nanoTime() / 1_000_000;
    }

    private final class Drivers implements Handler<LaunchMessage> {
        @Override
        public void onStream(Connection<LaunchMessage> driver, LaunchMessage request, ByteStream stream)
                throws IOException {
            claim((LaunchMessage.Start) request, new EventStream(stream)).runWhileOpen(stream);
        }
    }

    private final class MasterEvents implements MasterLink.Events {
        private String lastProblem = "";

        @Override
        public void connected() {
            lastProblem = "";
            log.accept("Reached a master");
            synchronized (Node.this) {
                ledger.reconnected();
                report();
            }
        }

        @Override
        public void received(MasterMessage message) {
            obey((Orders) message);
        }

        @Override
        public void unreachable(String reason) {
            if (!reason.equals(lastProblem)) {
                lastProblem = reason;
                log.accept("Waiting for the master. " + reason);
            }
        }
    }
}
