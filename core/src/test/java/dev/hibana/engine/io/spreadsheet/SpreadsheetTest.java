package dev.hibana.engine.io.spreadsheet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hibana.Pair;
import dev.hibana.SaveOptions;
import dev.hibana.engine.io.Io;
import dev.hibana.engine.io.SaveFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpreadsheetTest {
    @TempDir
    Path folder;

    private String sheet(List<?>... partitions) throws IOException {
        Path file = folder.resolve("out.xlsx");
        Io.save(file, SaveFormat.SPREADSHEET, SaveOptions.defaults(), partitions);
        try (ZipFile zip = new ZipFile(file.toFile())) {
            return new String(
                    zip.getInputStream(zip.getEntry("xl/worksheets/sheet1.xml")).readAllBytes(), UTF_8);
        }
    }

    @Test
    void textStaysTextAndSoDoesWhatWouldBeRounded() throws IOException {
        String xml = sheet(
                List.of(Pair.of("=1+1", 42), Pair.of("007", 1234567890123456789L)),
                List.of(),
                List.of(Pair.of(" <a>\0_x0041_", LocalDate.of(2024, 1, 15)), Pair.of(null, LocalDate.of(1850, 1, 1))));
        assertThat(xml)
                .doesNotContain("<f>", "\"A5\"")
                .containsSubsequence(
                        "<t>key</t>",
                        "<t>value</t>",
                        "<t>=1+1</t>",
                        "<v>42</v>",
                        "<t>007</t>",
                        "<t>1234567890123456789</t>",
                        "preserve\"> &lt;a&gt;_x0000__x005F_x0041_</t>",
                        "<v>45306.0</v>",
                        "<t>1850-01-01</t>");
    }

    @Test
    void noRowsMakeAnEmptySheet() throws IOException {
        assertThat(sheet(List.of())).contains("<sheetData>").doesNotContain("<c ");
    }

    @Test
    void whatASpreadsheetCannotHoldIsRefused() {
        assertThatThrownBy(() -> sheet(List.of("x".repeat(32_768)))).hasMessageContaining("32,767 characters");
        List<Integer> half = Collections.nCopies(1 << 19, 1);
        assertThatThrownBy(() -> sheet(half, half)).hasMessageContaining("1,048,575 rows");
        assertThatThrownBy(() ->
                        sheet(List.of(IntStream.range(0, 16_385).boxed().collect(Collectors.toMap(i -> i, i -> i)))))
                .hasMessageContaining("16,384 columns");
        assertThat(folder).isEmptyDirectory();
    }
}
