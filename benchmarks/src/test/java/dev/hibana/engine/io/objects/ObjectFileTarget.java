package dev.hibana.engine.io.objects;

import static java.util.Objects.requireNonNull;

import dev.hibana.engine.codec.Encoder;
import dev.hibana.engine.codec.Output;
import dev.hibana.engine.codec.Types;
import dev.hibana.engine.codec.ValuesTarget;
import dev.hibana.engine.io.FileStores;
import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.IoContext;
import dev.hibana.engine.io.RowReader;
import dev.hibana.engine.io.Split;
import dev.hibana.fuzz.Framing;
import dev.hibana.fuzz.MemoryStore;
import dev.hibana.fuzz.Target;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** What {@code saveAsObjectFile} writes. */
public final class ObjectFileTarget implements Target {
    private record Row(String name, long number) {}

    private final Types types = ValuesTarget.typesOfOnly(List.of(Row.class));

    @Override
    public List<byte[]> seeds() throws IOException {
        ByteArrayOutputStream payload = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(payload);
        out.writeInt(1);
        for (String text : List.of(Row.class.getName(), Types.shapeOf(Row.class))) {
            out.writeInt(text.length());
            out.writeBytes(text);
        }
        Output rows = new Output(0);
        Stream.of(new Row("a", 1), "text").forEach(row -> new Encoder(types).write(row, rows));
        out.write(rows.array(), 0, rows.position());
        return Framing.seeds(payload.toByteArray(), ObjectFileTarget::inOneBlock);
    }

    @Override
    public boolean decodes(byte[] input) throws IOException {
        MemoryStore store = new MemoryStore();
        store.files.put("/file", Framing.fileOf(input, ObjectFileTarget::inOneBlock));
        IoContext io = new IoContext(FileStores.standard().withPlainPaths(store), types);
        try (RowReader<Object> rows =
                new ObjectFormat<>(Object.class).open(store, Split.whole(store.status("/file")), io)) {
            while (rows.next() != null) {
                requireNonNull(rows.place());
            }
            return true;
        } catch (InputException refused) {
            return false;
        }
    }

    private static byte[] inOneBlock(byte[] payload) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.write(ObjectBlocks.fileHeader());
        ObjectBlocks.write(new byte[0], payload, payload.length, file);
        ObjectBlocks.writeEnd(file);
        return file.toByteArray();
    }
}
