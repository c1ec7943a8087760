package dev.hibana.ui.web;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a server answers at one path.
 *
 * @param token null only for what tells nothing, such as a page before it has asked for its data
 */
public record Route(String path, @Nullable Token token, String contentType, Answer answer) {
    /** Does all that may fail, given the query's parameters, before the first byte is sent. */
    public interface Answer {
        Body to(Map<String, String> query) throws IOException;
    }

    /** Writes an answer that can no longer be refused. */
    public interface Body {
        void write(OutputStream out) throws IOException;
    }

    /** Makes the value that is sent as JSON. */
    public interface Data {
        Object of(Map<String, String> query) throws IOException;
    }

    public static Route page(Page page) {
        return new Route("/", null, "text/html; charset=utf-8", query -> out -> page.write(null, out));
    }

    public static Route json(String path, Token token, Data data) {
        return new Route(path, token, "application/json", query -> {
            Object value = data.of(query);
            return out -> Json.write(value, out);
        });
    }
}
