package dev.hibana.cluster.executor;

import dev.hibana.cluster.protocol.Message;
import dev.hibana.cluster.protocol.Order;
import dev.hibana.cluster.protocol.Peer;
import dev.hibana.cluster.protocol.PeerRequest;
import dev.hibana.cluster.protocol.StageCode;
import dev.hibana.engine.cache.PartitionId;
import dev.hibana.engine.cache.Rows;
import dev.hibana.engine.executor.TaskInputs;
import dev.hibana.engine.pipeline.InputLostException;
import dev.hibana.engine.pipeline.Workspace;
import dev.hibana.engine.shuffle.Bucket;
import dev.hibana.engine.shuffle.Operation;
import dev.hibana.engine.shuffle.ShuffleStore;
import dev.hibana.engine.stored.StoredParts;
import dev.hibana.net.ByteStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds one task's inputs, here or on other executors. */
final class RemoteInputs implements TaskInputs {
    private final LoadedStage stage;
    private final List<Order.CachedOn> cached;
    private final long ownKey;
    private final Peers peers;
    private final DriverLink driver;

    RemoteInputs(LoadedStage stage, List<Order.CachedOn> cached, long ownKey, Peers peers, DriverLink driver) {
        this.stage = stage;
        this.cached = cached;
        this.ownKey = ownKey;
        this.peers = peers;
        this.driver = driver;
    }

    @Override
    public Bucket shuffled(int shuffleId, int partition, ShuffleStore here, Operation operation) {
        List<ShuffleFetch.Share> shares = new ArrayList<>();
        for (StageCode.MapOutputs outputs : outputsOf(shuffleId)) {
            shares.add(new ShuffleFetch.Share(outputs, new int[] {partition}));
        }
        return fetch(shuffleId, shares, here, operation);
    }

    @Override
    public Bucket indexed(int shuffleId, int[] maps, int[] buckets, ShuffleStore here, Operation operation) {
        List<ShuffleFetch.Share> shares = new ArrayList<>();
        for (StageCode.MapOutputs held : outputsOf(shuffleId)) {
            int[] heldMaps = new int[maps.length];
            long[] attempts = new long[maps.length];
            int[] heldBuckets = new int[maps.length];
            int count = 0;
            for (int i = 0; i < maps.length; i++) {
                int place = Arrays.binarySearch(held.maps(), maps[i]);
                if (place >= 0) {
                    heldMaps[count] = maps[i];
                    attempts[count] = held.attempts()[place];
                    heldBuckets[count++] = buckets[i];
                }
            }
            if (count > 0) {
                StageCode.MapOutputs some = new StageCode.MapOutputs(
                        shuffleId, held.holder(), Arrays.copyOf(heldMaps, count), Arrays.copyOf(attempts, count));
                shares.add(new ShuffleFetch.Share(some, Arrays.copyOf(heldBuckets, count)));
            }
        }
        return fetch(shuffleId, shares, here, operation);
    }

    @Override
    public @Nullable StoredParts copyOf(int shuffleId) {
        return stage.copyOf(shuffleId);
    }

    private List<StageCode.MapOutputs> outputsOf(int shuffleId) {
        List<StageCode.MapOutputs> outputs = stage.outputsOf(shuffleId);
        if (outputs == null) {
            throw new InputLostException(shuffleId, 0, "A partition has left the cache, and so has its input");
        }
        return outputs;
    }

    private Bucket fetch(int shuffleId, List<ShuffleFetch.Share> shares, ShuffleStore here, Operation operation) {
        try (ShuffleFetch fetch = new ShuffleFetch(peers, operation)) {
            return new Bucket(shuffleId, fetch.gather(shares, ownKey, here));
        }
    }

    @Override
    public @Nullable Rows cachedElsewhere(PartitionId partition, Workspace workspace) {
        for (Order.CachedOn location : cached) {
            for (Peer holder : location.partition().equals(partition) ? location.holders() : List.<Peer>of()) {
                try (ByteStream stream = peers.open(holder, new PeerRequest.CachedPartition(holder.key(), partition))) {
                    return driver.transfers().receiveRows(stream.in());
                } catch (IOException evictedOrLost) {
                    workspace.checkCancelled();
                }
            }
        }
        return null;
    }

    @Override
    public boolean wasLost(PartitionId partition) {
        return cached.contains(new Order.CachedOn(partition, List.of()));
    }

    @Override
    public void verifyKeys(List<byte[]> samples) {
        try (ByteStream stream = driver.connection().open(new Message.VerifyKeys())) {
            driver.transfers().sendValue(samples, stream.out());
            driver.transfers().receiveAnswer(stream.in());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
