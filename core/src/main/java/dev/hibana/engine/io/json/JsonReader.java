package dev.hibana.engine.io.json;

import dev.hibana.engine.io.Messages;
import dev.hibana.engine.io.RowReader;
import dev.hibana.engine.io.text.LineReader;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectReader;

/** Reads a value from each line that is not blank. */
final class JsonReader<R> implements RowReader<R> {
    private final ObjectReader values;
    private final LineReader lines;

    JsonReader(Class<R> type, LineReader lines) {
        this.values = JsonMappers.of(type).readerFor(type);
        this.lines = lines;
    }

    @Override
    public @Nullable R next() throws IOException {
        String line;
        do {
            line = lines.next();
        } while (line != null && line.isBlank());
        if (line == null) {
            return null;
        }
        R value;
        try {
            value = values.readValue(line);
        } catch (JacksonException e) {
            throw lines.failure(reason(e, line) + ", in " + Messages.quote(line));
        }
        if (value == null) {
            throw lines.failure("the line is null, not a value");
        }
        return value;
    }

    private static String reason(JacksonException e, String line) {
        if (line.stripLeading().startsWith("[") && e.getPath().isEmpty()) {
            return "this is a JSON array, but JSON Lines has one value on each line. jq -c '.[]' converts it";
        } else if (String.valueOf(e.getOriginalMessage()).startsWith("Unexpected end-of-input")) {
            return "the value does not end on its line, as it must in JSON Lines. If it goes on, jq -c converts the file";
        }
        String key = e.getPath().stream()
                .map(step ->
                        step.getPropertyName() != null ? "." + step.getPropertyName() : "[" + step.getIndex() + "]")
                .collect(Collectors.joining());
        String column = e.getLocation() == null || e.getLocation().getColumnNr() < 1
                ? ""
                : "column " + e.getLocation().getColumnNr();
        String where = Stream.of(column, key).filter(part -> !part.isEmpty()).collect(Collectors.joining(", "));
        return (where.isEmpty() ? "" : where + ": ") + JsonMappers.brief(e);
    }

    @Override
    public @Nullable String place() {
        return lines.place();
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }
}
