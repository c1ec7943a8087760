package dev.hibana.engine.io.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hibana.Pair;
import dev.hibana.SaveOptions;
import dev.hibana.TextOptions;
import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.Io;
import dev.hibana.engine.io.SaveFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonInputTest {
    record Visit(String userName, int count, LocalDate day, List<Visit> before) {}

    @TempDir
    Path folder;

    private List<Visit> read(String text, long splitSize) throws IOException {
        return Io.read(JsonFiles.values(
                Io.CONTEXT,
                Io.write(folder, "f.jsonl", text).toString(),
                Visit.class,
                TextOptions.defaults().withSplitSize(splitSize)));
    }

    @Test
    void keysMayBeSpelledOtherwiseOrBeExtraAndLinesBlank() throws IOException {
        String text = """
                \uFEFF{"userName":"é","count":1,"day":"2024-01-31","extra":[1]}\r

                {"Count":"2","user_name":"b","before":[{"USER-NAME":"c","count":3}]}""";
        for (long size = 1; size < text.length(); size += 5) {
            assertThat(read(text, size))
                    .containsExactly(
                            new Visit("é", 1, LocalDate.of(2024, 1, 31), null),
                            new Visit("b", 2, null, List.of(new Visit("c", 3, null, null))));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"count":1.5}                              | .count
            {"count":3000000000}                       | out of range
            {"count":null}                             | .count
            {"count":""}                               | .count
            {"userName":"a"}                           | count
            {"count":1,"count":2}                      | Duplicate
            {"count":1,"Count":2}                      | both count and Count
            {"count":1,"day":45306}                    | ISO 8601
            {"count":1,"day":"45306"}                  | ISO 8601
            {"count":1,"day":"01/02/2024"}             | .day
            {"count":1,"before":[{"count":true}]}      | .before[0].count
            {"count":1} {"count":2}                    | Trailing
            {"count":1,                                | does not end on its line
            [{"count":1}]                              | JSON array
            null                                       | null
            """)
    void whatWouldBeMisreadIsRefused(String line, String reason) {
        assertThatThrownBy(() -> read("{\"count\":0}\n\n" + line, 5))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("f.jsonl, line 3: ", reason);
    }

    private <R> List<R> read(String text, Class<R> type) throws IOException {
        return Io.read(JsonFiles.values(
                Io.CONTEXT, Io.write(folder, "f.jsonl", text).toString(), type, TextOptions.defaults()));
    }

    @Test
    void keysMatchInAnyCaseButThoseOfAMapStayAsTheyAre() throws IOException {
        record Page(String userId, String homeURL, Map<String, String> extra, Page next) {}
        String text = """
                {"_userId":"x","userID":"a","extra":{"userID":"c"},"next":{"Home-Url":"d"},"homeUrl":"b"}""";
        assertThat(read(text, Page.class))
                .containsExactly(new Page("a", "b", Map.of("userID", "c"), new Page(null, "d", null, null)));
    }

    @Test
    void aNumberIsNeverTurnedIntoAnother() throws IOException {
        record Small(Byte b, Boolean yes, Character c, Float f, Double d) {}
        assertThat(read("{\"b\":-128,\"yes\":1,\"c\":\"7\",\"f\":0.1,\"d\":\"Infinity\"}", Small.class))
                .containsExactly(new Small(Byte.MIN_VALUE, true, '7', 0.1f, Double.POSITIVE_INFINITY));
        Map.of("b", "200", "yes", "7", "c", "7", "f", "1e60", "d", "1e600")
                .forEach(
                        (key, number) -> assertThatThrownBy(() -> read("{\"" + key + "\":" + number + "}", Small.class))
                                .hasMessageContaining("." + key + ": " + number));
        record Flag(boolean yes) {}
        assertThatThrownBy(() -> read("{\"yes\":7}", Flag.class)).hasMessageContaining("is not true or false");
        assertThatThrownBy(() -> read("{\"yes\":null}", Flag.class)).hasMessageContaining(".yes");
    }

    static final class Account {
        private long balance;
    }

    @Test
    void aPrivateFieldIsSavedAndRead() throws IOException {
        Account account = new Account();
        account.balance = 5;
        Path saved = folder.resolve("saved");
        Io.save(saved, SaveFormat.JSON, SaveOptions.defaults(), List.of(account));
        assertThat(Io.lines(saved)).containsExactly("{\"balance\":5}");
        assertThat(read("{\"balance\":5}", Account.class).get(0).balance).isEqualTo(5);
    }

    static final class Pages implements Iterable<Integer> {
        private final List<Integer> held = List.of(1, 2);

        @Override
        public Iterator<Integer> iterator() {
            return held.iterator();
        }
    }

    @Test
    void anIterableIsSavedAsItsValuesAndNotItsFields() throws IOException {
        Path saved = folder.resolve("saved");
        Io.save(saved, SaveFormat.JSON, SaveOptions.defaults(), List.of(Pair.of("a", new Pages())));
        assertThat(Io.lines(saved)).containsExactly("{\"key\":\"a\",\"value\":[1,2]}");
    }
}
