package dev.hibana.engine.io.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.Messages;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;

/** A buffered UTF-8 writer that takes no locks, and refuses text that UTF-8 cannot hold instead of writing "?". */
public final class Utf8Writer extends Writer {
    private static final int BUFFER_CHARS = 32 << 10;

    private final OutputStream out;
    private final CharsetEncoder encoder = UTF_8.newEncoder();
    private final char[] chars = new char[BUFFER_CHARS];
    private final ByteBuffer bytes = ByteBuffer.allocate(3 * BUFFER_CHARS);
    private int length;

    public Utf8Writer(OutputStream out) {
        this.out = out;
    }

    @Override
    public void write(int c) throws IOException {
        if (length == BUFFER_CHARS) {
            flush();
        }
        chars[length++] = (char) c;
    }

    @Override
    public void write(String text, int offset, int count) throws IOException {
        int from = offset;
        int end = offset + count;
        while (end - from > BUFFER_CHARS - length) {
            int to = from + BUFFER_CHARS - length;
            text.getChars(from, to, chars, length);
            length = BUFFER_CHARS;
            from = to;
            flush();
        }
        text.getChars(from, end, chars, length);
        length += end - from;
    }

    @Override
    public void write(char[] text, int offset, int count) throws IOException {
        write(new String(text, offset, count), 0, count);
    }

    /** Passes on everything but the first half of a surrogate pair; so everything, after a line break. */
    @Override
    public void flush() throws IOException {
        CharBuffer pending = CharBuffer.wrap(chars, 0, length);
        if (encoder.encode(pending, bytes.clear(), false).isError()) {
            throw loneSurrogate(pending.position());
        }
        out.write(bytes.array(), 0, bytes.position());
        length = pending.remaining();
        pending.get(chars, 0, length);
    }

    private InputException loneSurrogate(int at) {
        String text = new String(chars, 0, length);
        int start = Math.max(at - 60, text.lastIndexOf('\n', at) + 1);
        int end = text.indexOf('\n', at);
        return new InputException("Cannot save " + Messages.quote(text.substring(start, end < 0 ? length : end))
                + ": UTF-8 cannot hold half of a surrogate pair. Was the text cut in the middle of a character?");
    }

    @Override
    public void close() throws IOException {
        flush();
    }
}
