package dev.hibana.engine.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hibana.HibanaException;
import dev.hibana.engine.codec.Types;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The classes that stored values depend on, each with the fields or constants that it had then. */
public record Shapes(Map<String, String> byClass) {
    public static final Shapes NONE = new Shapes(Map.of());

    public static Shapes of(List<Class<?>> classes) {
        Map<String, String> byClass = new TreeMap<>();
        for (Class<?> type : classes) {
            byClass.put(type.getName(), Types.shapeOf(type));
        }
        return new Shapes(byClass);
    }

    /**
     * Lets an application decode the values.
     *
     * @throws HibanaException if a class is missing or has changed
     */
    public void admitTo(Types types) {
        byClass.forEach((name, stored) -> {
            String now = Types.shapeOf(types.load(name));
            if (!now.equals(stored)) {
                throw new HibanaException("It was stored with " + stored + ", and that class is now " + now + ".");
            }
        });
        types.learn(byClass.keySet());
    }

    public void write(DataOutputStream out) throws IOException {
        out.writeInt(byClass.size());
        for (Map.Entry<String, String> shape : byClass.entrySet()) {
            out.writeUTF(shape.getKey());
            // The constants of a large enum are too long for writeUTF.
            byte[] text = shape.getValue().getBytes(UTF_8);
            out.writeInt(text.length);
            out.write(text);
        }
    }

    public static Shapes read(DataInputStream in) throws IOException {
        Map<String, String> byClass = new TreeMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            byClass.put(in.readUTF(), new String(BlockFile.readBytes(in, in.readInt()), UTF_8));
        }
        return new Shapes(byClass);
    }
}
