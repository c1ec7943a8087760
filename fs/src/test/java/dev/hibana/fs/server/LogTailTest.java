package dev.hibana.fs.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Works on a segment that Ratis wrote, with three entries. */
final class LogTailTest {
    private static final Path SAMPLE = Path.of(
            "src/test/samples/v1/cluster/master-0/log/01acac10-ef6d-327e-a338-73327b06797d/current/log_inprogress_8");
    private static final int FIRST_ENTRY = 8;
    private static final int LAST_ENTRY = 155;
    private static final int END = 229;

    @TempDir
    Path folder;

    private byte[] sound;

    @BeforeEach
    void load() throws IOException {
        sound = Arrays.copyOf(Files.readAllBytes(SAMPLE), END);
    }

    private byte[] mended(byte[] segment) throws IOException {
        Path file = Files.write(folder.resolve(SAMPLE.getFileName()), segment);
        LogTail.mend(folder);
        return Files.readAllBytes(file);
    }

    @Test
    void wholeEntriesAreLeftAlone() throws IOException {
        for (int length : new int[] {0, 3, FIRST_ENTRY, LAST_ENTRY, END, END + 1, 4096}) {
            assertThat(mended(Arrays.copyOf(sound, length))).isEqualTo(Arrays.copyOf(sound, length));
        }
    }

    @Test
    void anEntryThatTheFileEndsInIsDropped() throws IOException {
        for (int length = LAST_ENTRY + 1; length < END; length++) {
            assertThat(mended(Arrays.copyOf(sound, length))).isEqualTo(Arrays.copyOf(sound, LAST_ENTRY));
        }
    }

    @Test
    void aFlippedBitIsNotTakenForTheEnd() {
        for (int bit = FIRST_ENTRY * 8; bit < END * 8; bit++) {
            // A last entry that claims to be longer is just what an interrupted one looks like.
            if (bit / 8 != LAST_ENTRY) {
                byte[] flipped = sound.clone();
                flipped[bit / 8] = (byte) (flipped[bit / 8] ^ (1 << (bit % 8)));
                assertThatThrownBy(() -> mended(flipped)).hasMessageContaining("is damaged at byte");
                assertThatThrownBy(() -> mended(Arrays.copyOf(flipped, 4096)))
                        .hasMessageContaining("is damaged at byte");
            }
        }
    }
}
