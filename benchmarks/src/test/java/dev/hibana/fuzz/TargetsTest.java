package dev.hibana.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Keeps the fuzz targets in step with the formats: one that refused everything would find nothing. */
final class TargetsTest {
    @TestFactory
    Stream<DynamicTest> inputsThatOnceBrokeADecoderAreRefused() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/test/findings"))) {
            return files.filter(Files::isRegularFile).toList().stream()
                    .map(file -> DynamicTest.dynamicTest(file.toString(), () -> {
                        Target target = Fuzz.TARGETS
                                .get(file.getParent().getFileName().toString())
                                .get();
                        assertThat(Fuzz.decodes(target, Files.readAllBytes(file)))
                                .isFalse();
                    }));
        }
    }

    @TestFactory
    Stream<DynamicTest> eachDecodesItsSeedsAndRefusesRubbish() {
        return Fuzz.TARGETS.entrySet().stream()
                .map(each -> DynamicTest.dynamicTest(each.getKey(), () -> {
                    Target target = each.getValue().get();
                    assertThat(target.seeds())
                            .isNotEmpty()
                            .allSatisfy(seed -> assertThat(target.decodes(seed)).isTrue());
                    byte[] rubbish = new byte[40];
                    Arrays.fill(rubbish, (byte) 0xF1);
                    assertThat(target.decodes(rubbish)).isFalse();
                }));
    }
}
