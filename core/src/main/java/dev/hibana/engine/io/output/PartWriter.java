package dev.hibana.engine.io.output;

import dev.hibana.engine.io.IoContext;
import dev.hibana.engine.io.RowEncoder;
import dev.hibana.engine.io.RowWriter;
import dev.hibana.engine.io.StagedPart;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a partition to one file. */
final class PartWriter implements RowWriter {
    private final StagedFiles files;
    private final RowEncoder encoder;

    PartWriter(StagedFiles files, Destination destination, IoContext context) throws IOException {
        this.files = files;
        this.encoder = destination.encoder(files.startPiece("", this::columns), context);
    }

    private List<String> columns() {
        return encoder.columns();
    }

    @Override
    public void write(@Nullable Object row) throws IOException {
        try {
            encoder.write(row);
        } catch (IOException e) {
            throw files.named(e);
        }
    }

    @Override
    public StagedPart finish() throws IOException {
        try {
            encoder.flush();
            files.endPiece("", columns());
        } catch (IOException e) {
            throw files.named(e);
        }
        return files.keepPieces();
    }

    @Override
    public void close() throws IOException {
        files.close();
    }
}
