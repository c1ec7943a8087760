package dev.hibana.engine.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Strings as the JVM holds them: one byte for each character when all are Latin-1, else two. Neither way looks at
 * what the characters mean, so lone surrogates survive.
 */
final class Strings {
    private static final int MAX_SHORT = 31;
    private static final int MAX_HEADER = 6;

    private Strings() {}

    @SuppressWarnings("deprecation") // The one way to copy a string's bytes straight into an array.
    static void write(String text, Output out) {
        if (text.length() <= Long.BYTES && !text.isEmpty() && tryToWriteAsWord(text, out)) {
            return;
        }
        if (!isLatin(text)) {
            writeWide(text, out);
            return;
        }
        int length = text.length();
        out.reserve(length + MAX_HEADER);
        if (length <= MAX_SHORT) {
            out.array[out.position++] = (byte) (Tags.SHORT_STRING + length);
        } else {
            out.array[out.position++] = Tags.LATIN_STRING;
            out.writeCount(length);
        }
        text.getBytes(0, length, out.array, out.position);
        out.position += length;
    }

    static String read(Input in) {
        int tag = in.array[in.position++];
        if (tag >= Tags.SHORT_STRING) {
            return readLatin(in, tag - Tags.SHORT_STRING);
        }
        return tag == Tags.LATIN_STRING ? readLatin(in, in.readLength(1)) : readWide(in);
    }

    /** For a string held as Latin-1 the JIT proves the test false and drops the loop. */
    static boolean isLatin(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                return false;
            }
        }
        return true;
    }

    /** Copying a few bytes takes several branches on their number, which the processor cannot predict; this has none. */
    private static boolean tryToWriteAsWord(String text, Output out) {
        int length = text.length();
        long word = 0;
        int allBits = 0;
        for (int i = 0; i < Long.BYTES; i++) {
            char next = text.charAt(Math.min(i, length - 1));
            allBits |= next;
            word |= (long) next << (Byte.SIZE * i);
        }
        if (allBits > 0xFF) {
            return false;
        }
        out.reserve(1 + Long.BYTES);
        out.array[out.position] = (byte) (Tags.SHORT_STRING + length);
        Words.putLong(out.array, out.position + 1, word);
        out.position += 1 + length;
        return true;
    }

    private static void writeWide(String text, Output out) {
        out.writeByte(Tags.WIDE_STRING);
        int start = out.claim(text.length(), 2);
        byte[] array = out.array;
        for (int i = 0; i < text.length(); i++) {
            Wide.CHARS.set(array, start + 2 * i, text.charAt(i));
        }
    }

    @SuppressWarnings("deprecation") // Unlike the constructor that takes a charset, this one is small enough to inline.
    private static String readLatin(Input in, int length) {
        return new String(in.array, 0, in.skip(length), length);
    }

    private static String readWide(Input in) {
        char[] chars = new char[in.readLength(2)];
        byte[] array = in.array;
        int start = in.skip(2 * chars.length);
        for (int i = 0; i < chars.length; i++) {
            chars[i] = (char) Wide.CHARS.get(array, start + 2 * i);
        }
        return new String(chars);
    }

    /** Set up only by jobs that meet such text. */
    private static final class Wide {
        static final VarHandle CHARS = MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.LITTLE_ENDIAN);
    }
}
