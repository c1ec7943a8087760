package dev.hibana.engine.io.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hibana.engine.io.BulkInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;

/**
 * Turns text in a charset such as UTF-16 into UTF-8, so that one reader finds lines in all of them. Bytes that cannot be
 * decoded become a byte that is never valid, which that reader then reports with its line.
 */
final class Transcoded extends BulkInput {
    private static final int BUFFER_SIZE = 16 << 10;
    private static final byte NEVER_IN_UTF_8 = (byte) 0xFF;

    private final InputStream in;
    private final CharsetDecoder decoder;
    private final ByteBuffer undecoded = ByteBuffer.allocate(BUFFER_SIZE);
    private final CharBuffer decoded;
    private ByteBuffer ready = ByteBuffer.allocate(0);
    private boolean ended;

    Transcoded(InputStream in, Charset charset) {
        this.in = in;
        this.decoder = charset.newDecoder();
        this.decoded = CharBuffer.allocate((int) Math.ceil(BUFFER_SIZE * decoder.maxCharsPerByte()));
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        while (!ready.hasRemaining()) {
            if (ended) {
                return -1;
            }
            transcodeMore();
        }
        int count = Math.min(length, ready.remaining());
        ready.get(into, offset, count);
        return count;
    }

    private void transcodeMore() throws IOException {
        int count = in.read(undecoded.array(), undecoded.position(), undecoded.remaining());
        ended = count < 0;
        undecoded.position(undecoded.position() + Math.max(count, 0)).flip();
        boolean failed = decoder.decode(undecoded, decoded.clear(), ended).isError();
        undecoded.compact();
        if (ended && !failed) {
            decoder.flush(decoded);
        }
        byte[] bytes = decoded.flip().toString().getBytes(UTF_8);
        if (failed) {
            bytes = Arrays.copyOf(bytes, bytes.length + 1);
            bytes[bytes.length - 1] = NEVER_IN_UTF_8;
            ended = true;
        }
        ready = ByteBuffer.wrap(bytes);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
