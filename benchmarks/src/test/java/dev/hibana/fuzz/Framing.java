package dev.hibana.fuzz;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * A fuzzer cannot guess checksums, so an input's first byte says whether the rest is a whole file, or a payload to be
 * given a sound frame.
 */
public final class Framing {
    /** Makes a sound file around any payload. */
    public interface Framer {
        byte[] around(byte[] payload) throws IOException;
    }

    private static final byte WHOLE = 0;
    private static final byte PAYLOAD = 1;

    private Framing() {}

    public static List<byte[]> seeds(byte[] payload, Framer framer) throws IOException {
        return List.of(marked(PAYLOAD, payload), marked(WHOLE, framer.around(payload)));
    }

    public static byte[] fileOf(byte[] input, Framer framer) throws IOException {
        return input.length == 0 || input[0] == WHOLE ? rest(input) : framer.around(rest(input));
    }

    public static byte[] marked(int first, byte[] rest) {
        return ByteBuffer.allocate(1 + rest.length).put((byte) first).put(rest).array();
    }

    public static byte[] rest(byte[] input) {
        return Arrays.copyOfRange(input, Math.min(1, input.length), input.length);
    }
}
