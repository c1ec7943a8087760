package dev.hibana.durability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hibana.Hibana;
import dev.hibana.Rdd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class RemoteStoreTest {
    @TempDir
    Path folder;

    private final Work work = new Work();

    private Hibana.Builder builder() {
        return Hibana.builder().cluster("local").checkpointFolder(LocklessStore.ROOT + folder);
    }

    @Test
    void whatAPausedApplicationUsesIsNotSweptByAnother() {
        try (Hibana paused = builder().listener(work).open()) {
            paused.range(0, 10, 2).publish("numbers");
            Rdd<Long> published = paused.dataset("numbers", Long.class);
            Rdd<Long> checkpointed = paused.range(0, 20, 2).checkpoint();
            paused.awaitCheckpoints();
            try (Hibana other = builder().open()) {
                Rdd<Long> others = other.range(0, 30, 2).checkpoint();
                other.awaitCheckpoints();
                others.publish("numbers");
                assertThat(other.dropDataset("numbers")).isTrue();
            }
            work.jobs.set(0);
            assertThat(published.count() + checkpointed.count()).isEqualTo(30);
            assertThat(work.jobs).as("nothing is repaired").hasValue(2);
        }
        assertThat(Stored.files(folder, "")).isEmpty();
    }

    @Test
    void whatCrashedLongAgoIsSweptWhateverItsName() throws IOException {
        for (String left :
                List.of("checkpoints/application-0123456789abcdef", "datasets/old@000000000001-0123456789abcdef")) {
            Files.createFile(Files.createDirectories(folder.resolve(left)).resolve("part-0-0"));
            Files.createFile(folder.resolve(left + "~0123456789abcdef-1000000000000"));
        }
        try (Hibana hibana = builder().open()) {
            Rdd<Long> numbers = hibana.range(0, 10, 1).checkpoint();
            hibana.awaitCheckpoints();
            numbers.publish("numbers");
            hibana.dropDataset("numbers");
        }
        assertThat(Stored.files(folder, "")).isEmpty();
    }

    @Test
    void aDriverWhoseRunWasTakenOverLeavesItsFolder() throws Exception {
        Path later = folder.resolve("runs/nightly.hibana-run/application-1/journal-1");
        try (Hibana earlier = builder().resume("nightly").open()) {
            Stored.await(() -> Files.exists(later.resolveSibling("journal-0")));
            Files.createFile(later);
            assertThat(earlier.range(0, 10).count()).isEqualTo(10);
        }
        assertThat(later).exists();
    }
}
