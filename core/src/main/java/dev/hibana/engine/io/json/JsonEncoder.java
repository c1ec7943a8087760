package dev.hibana.engine.io.json;

import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.RowEncoder;
import dev.hibana.engine.io.text.Utf8Writer;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectWriter;

/** Writes each row as JSON on a line of its own. */
public final class JsonEncoder implements RowEncoder {
    private final Utf8Writer out;
    private @Nullable Class<?> type;
    private @Nullable ObjectWriter writer;

    public JsonEncoder(OutputStream out) {
        this.out = new Utf8Writer(out);
    }

    @Override
    public void write(@Nullable Object row) throws IOException {
        if (row == null) {
            throw new InputException("Cannot save null as a line of JSON. Filter it out, or put it in a record");
        }
        if (writer == null || row.getClass() != type) {
            type = row.getClass();
            writer = JsonMappers.of(type).writerFor(type);
        }
        try {
            out.write(writer.writeValueAsString(row));
        } catch (JacksonException e) {
            throw new InputException(
                    "Cannot save a " + row.getClass().getName() + " as JSON: " + JsonMappers.brief(e), e);
        }
        out.write('\n');
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }
}
