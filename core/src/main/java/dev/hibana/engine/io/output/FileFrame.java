package dev.hibana.engine.io.output;

import dev.hibana.Compression;
import dev.hibana.engine.io.Compressors;
import dev.hibana.engine.io.SaveFormat;
import dev.hibana.engine.io.csv.CsvEncoder;
import dev.hibana.engine.io.objects.ObjectBlocks;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Makes a complete file of encoded rows: what its format puts before and after them, and compression. */
final class FileFrame extends OutputStream {
    private static final byte[] NOTHING = {};
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private final SaveFormat format;
    private final OutputStream out;
    private final Supplier<List<String>> columns;
    private boolean started;

    /** The columns are asked for at the first write. */
    FileFrame(OutputStream file, SaveFormat format, Compression compression, Supplier<List<String>> columns)
            throws IOException {
        this.columns = columns;
        this.format = format;
        this.out = compression == Compression.NONE ? file : Compressors.compress(file, compression);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (!started && length > 0) {
            start(Arrays.copyOfRange(bytes, offset, offset + Math.min(length, BYTE_ORDER_MARK.length)));
        }
        out.write(bytes, offset, length);
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    private void start(byte[] firstBytes) throws IOException {
        started = true;
        out.write(
                switch (format) {
                    // A reader drops one mark, so text that starts with that character needs another in front.
                    case TEXT -> Arrays.equals(firstBytes, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : NOTHING;
                    case CSV -> CsvEncoder.header(columns.get());
                    case OBJECTS -> ObjectBlocks.fileHeader();
                    case JSON, SPREADSHEET -> NOTHING;
                });
    }

    @Override
    public void close() throws IOException {
        try (out) {
            if (!started) {
                start(NOTHING);
            }
            if (format == SaveFormat.OBJECTS) {
                ObjectBlocks.writeEnd(out);
            }
        }
    }
}
