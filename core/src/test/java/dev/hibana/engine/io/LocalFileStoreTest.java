package dev.hibana.engine.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFileStoreTest {
    @Test
    void twoMayRemoveAFolderAtOnce(@TempDir Path folder) throws Exception {
        FileStore store = new LocalFileStore();
        Path tree = folder.resolve("tree");
        for (int branch = 0; branch < 2000; branch++) {
            Files.createDirectories(tree.resolve("branch-" + branch));
        }
        Callable<Boolean> remove = () -> {
            store.delete(tree.toString());
            return Files.notExists(tree);
        };
        FutureTask<Boolean> other = new FutureTask<>(remove);
        new Thread(other).start();

        assertThat(remove.call()).isTrue();
        assertThat(other.get()).isTrue();
    }
}
