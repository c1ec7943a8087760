package dev.hibana.fs.server;

import dev.hibana.fs.namespace.Entry;
import dev.hibana.fs.protocol.Blocks;
import dev.hibana.fs.protocol.Change;
import dev.hibana.fuzz.Framing;
import dev.hibana.fuzz.Target;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** An entry of the master's log if the first byte is odd, and otherwise the segment that is open. */
public final class LogTarget implements Target {
    @Override
    public List<byte[]> seeds() {
        byte[] entry = new Entry(1, 2, 3, 0, new Change.Rename("/a", "/b", true)).encode();
        byte[] counted = Framing.marked(entry.length, entry);
        ByteBuffer segment = ByteBuffer.allocate(600).position(8);
        for (int i = 0; i < 2; i++) {
            segment.put(counted).putInt(Blocks.checksum(counted, 0, counted.length));
        }
        return List.of(Framing.marked(1, entry), Framing.marked(0, segment.array()));
    }

    @Override
    public boolean decodes(byte[] input) {
        try {
            if (input.length > 0 && input[0] % 2 != 0) {
                Entry.decode(Framing.rest(input));
            } else {
                new LogTail(Framing.rest(input)).lengthToKeep("The segment");
            }
            return true;
        } catch (IOException refused) {
            return false;
        }
    }
}
