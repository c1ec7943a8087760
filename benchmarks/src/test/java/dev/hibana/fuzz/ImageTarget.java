package dev.hibana.fuzz;

import dev.hibana.fs.namespace.ChunkListener;
import dev.hibana.fs.namespace.Entry;
import dev.hibana.fs.namespace.Image;
import dev.hibana.fs.namespace.Namespace;
import dev.hibana.fs.protocol.Blocks;
import dev.hibana.fs.protocol.Change;
import dev.hibana.fs.protocol.Outcome;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** The master's image. */
final class ImageTarget implements Target {
    @Override
    public List<byte[]> seeds() throws IOException {
        Namespace namespace = new Namespace();
        apply(namespace, 1, new Change.Format(1));
        apply(namespace, 2, new Change.MakeFolder("/a/b", true));
        Outcome.Writing writing = (Outcome.Writing) apply(namespace, 3, new Change.Create("/a/file", 3, false));
        apply(namespace, 4, new Change.Commit(writing.write(), writing.chunk(), 10, Change.Then.NEXT_CHUNK));
        apply(namespace, 5, new Change.Snapshot("/a", "/copy", false));
        apply(namespace, 6, new Change.Delete("/copy", true, false));
        ByteArrayOutputStream image = new ByteArrayOutputStream();
        Image.write(namespace, image);
        return Framing.seeds(
                Arrays.copyOf(image.toByteArray(), image.size() - Integer.BYTES), ImageTarget::withChecksum);
    }

    @Override
    public boolean decodes(byte[] input) throws IOException {
        Namespace namespace;
        try {
            namespace = Image.read(new ByteArrayInputStream(Framing.fileOf(input, ImageTarget::withChecksum)));
        } catch (IOException refused) {
            return false;
        }
        Image.write(namespace, OutputStream.nullOutputStream());
        return true;
    }

    private static Outcome apply(Namespace namespace, int sequence, Change change) {
        return namespace.apply(new Entry(1, 1, sequence, 0, change), ChunkListener.NONE);
    }

    private static byte[] withChecksum(byte[] body) {
        return ByteBuffer.allocate(body.length + Integer.BYTES)
                .put(body)
                .putInt(Blocks.checksum(body, 0, body.length))
                .array();
    }
}
