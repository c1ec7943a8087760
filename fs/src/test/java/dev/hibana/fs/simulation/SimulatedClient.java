package dev.hibana.fs.simulation;

import dev.hibana.fs.client.FileSystemClient;
import dev.hibana.fs.client.Masters;
import dev.hibana.fs.protocol.Origin;
import dev.hibana.fs.protocol.Reply;
import dev.hibana.fs.protocol.Request;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A real {@link FileSystemClient} whose waiting is simulated time, and whose requests and replies can be lost. */
final class SimulatedClient implements Masters {
    final FileSystemClient files;
    boolean dead;

    private final World world;
    private final SimulatedMasters masters;
    private int turn;
    private boolean inBackground;

    SimulatedClient(World world, SimulatedMasters masters, Map<String, SimulatedNode> nodes) {
        this.world = world;
        this.masters = masters;
        SimulatedNode host = world.pick(List.copyOf(nodes.values()));
        this.files = new FileSystemClient(
                this,
                new SimulatedTransport(world, nodes, () -> world.advance(world.latency())),
                world.random.nextBoolean() ? Origin.OUTSIDE : new Origin(host.name, host.rack),
                world.random.nextLong() | 1);
        world.every(1_000, this::renewLeases);
    }

    @Override
    public Reply call(Request request) throws IOException {
        if (inBackground) {
            masters.members.stream().filter(SimulatedMasters.Member::isUp).forEach(up -> up.ask(request, reply -> {}));
            return new Reply.Done();
        }
        SimulatedMasters.Member member = masters.members.get(turn % masters.members.size());
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        Runnable delivery = () -> {
            if (member.isUp()) {
                member.ask(request, reply::complete);
            }
        };
        world.after(world.latency(), delivery);
        if (world.fault(0.02)) {
            world.after(world.random.nextInt(5_000), delivery);
            world.tally.count("requests doubled");
        }
        for (int waited = 0; !reply.isDone() && member.isUp() && waited < 5_000; waited += 1 + waited) {
            world.advance(1 + waited);
        }
        if (!reply.isDone() || world.fault(0.02)) {
            turn++;
            throw new IOException("No answer");
        }
        turn += reply.join() instanceof Reply.NotLeader ? 1 : 0;
        return reply.join();
    }

    @Override
    public boolean haveAnswered() {
        return true;
    }

    @Override
    public long nowMillis() {
        return world.now;
    }

    @Override
    public void sleep(long millis) {
        world.advance(millis);
    }

    private void renewLeases() {
        if (!dead) {
            inBackground = true;
            files.renewLeases();
            inBackground = false;
        }
    }
}
