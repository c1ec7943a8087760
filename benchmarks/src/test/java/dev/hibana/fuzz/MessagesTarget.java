package dev.hibana.fuzz;

import dev.hibana.cluster.launch.LaunchMessage;
import dev.hibana.cluster.master.MasterMessage;
import dev.hibana.cluster.protocol.Message;
import dev.hibana.cluster.protocol.PeerRequest;
import dev.hibana.fs.protocol.DataMessage;
import dev.hibana.fs.protocol.NodeMessage;
import dev.hibana.fs.protocol.Tuning;
import dev.hibana.net.wire.WireFormat;
import java.nio.ByteBuffer;
import java.util.List;

/** The records of the protocols. The first byte picks one. */
final class MessagesTarget implements Target {
    private static final WireFormat<dev.hibana.fs.protocol.MasterMessage> FILES =
            WireFormat.of(dev.hibana.fs.protocol.MasterMessage.class);
    private static final List<WireFormat<?>> FORMATS = List.of(
            FILES,
            WireFormat.of(DataMessage.class),
            WireFormat.of(MasterMessage.class),
            WireFormat.of(LaunchMessage.class),
            WireFormat.of(Message.class),
            WireFormat.of(PeerRequest.class));

    @Override
    public List<byte[]> seeds() {
        return List.of(Framing.marked(0, FILES.encode(new NodeMessage.Welcome(1, 2, Tuning.DEFAULT))));
    }

    @Override
    public boolean decodes(byte[] input) {
        WireFormat<?> format = FORMATS.get(input.length == 0 ? 0 : Math.floorMod(input[0], FORMATS.size()));
        try {
            format.decode(ByteBuffer.wrap(Framing.rest(input)));
            return true;
        } catch (IllegalArgumentException refused) {
            return false;
        }
    }
}
