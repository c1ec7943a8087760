package dev.hibana.engine.durable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.FileStores;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class RenewedHoldsTest {
    private final FileStore store = FileStores.standard().plain();
    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2030-01-01T00:00:00Z"));
    private final Background renewals = new Background("renewals");

    @TempDir
    Path area;

    @AfterEach
    void stopRenewing() {
        renewals.close();
    }

    private HeldFolders folders(Duration renewal) {
        return new HeldFolders(store, new RenewedHolds(store, now::get, renewal, renewals), area.toString());
    }

    private boolean survivesASweep(HeldFolders folders) throws IOException {
        folders.sweep("data", folder -> false);
        return Files.exists(area.resolve("data"));
    }

    @Test
    void aSilentHolderKeepsItsFolderForTheGraceAndNoLonger() throws IOException {
        HeldFolders folders = folders(RenewedHolds.RENEWAL);
        Files.createDirectory(area.resolve("data"));
        Closeable hold = folders.hold("data");
        now.set(now.get().plus(RenewedHolds.GRACE));
        assertThat(survivesASweep(folders)).isTrue();
        now.set(now.get().plusSeconds(1));
        assertThat(survivesASweep(folders)).isFalse();
        assertThat(area).isEmptyDirectory();
        hold.close();
    }

    @Test
    void aLivingHolderKeepsItUntilItLetsGo() throws Exception {
        HeldFolders folders = folders(Duration.ofMillis(5));
        Files.createDirectory(area.resolve("data"));
        Closeable hold = folders.hold("data");
        for (int round = 0; round < 3; round++) {
            now.set(now.get().plus(RenewedHolds.GRACE.multipliedBy(2)));
            String renewed = "-" + now.get().toEpochMilli();
            while (store.list(area.toString(), "data~").stream()
                    .noneMatch(file -> file.name().endsWith(renewed))) {
                Thread.sleep(1);
            }
            assertThat(survivesASweep(folders)).isTrue();
        }
        hold.close();
        assertThat(survivesASweep(folders)).isFalse();
        renewals.close();
        assertThat(area).isEmptyDirectory();
    }
}
