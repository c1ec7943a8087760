package dev.hibana.cluster.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hibana.EvictionPolicy;
import dev.hibana.engine.codec.Types;
import dev.hibana.engine.executor.TaskOutcome;
import dev.hibana.engine.io.FileStores;
import dev.hibana.engine.io.IoContext;
import dev.hibana.engine.jobs.BackendEvents;
import dev.hibana.engine.jobs.DriverParts;
import dev.hibana.engine.memory.MemoryBudget;
import dev.hibana.engine.memory.PagePool;
import dev.hibana.engine.scheduler.ExecutorInfo;
import dev.hibana.engine.variables.Variables;
import dev.hibana.spi.ContainerSettings;
import dev.hibana.spi.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class FleetTest {
    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();

    @Test
    void anExecutorThatIsGivenBackDoesNotCountAgainstItsTasks(@TempDir Path scratch) throws Exception {
        Settings settings = new Settings(
                "processes://1",
                1,
                0,
                scratch,
                null,
                EvictionPolicy.leastRecentlyUsed(),
                List.of(),
                null,
                false,
                null,
                ContainerSettings.DEFAULT);
        IoContext io = new IoContext(FileStores.standard(), new Types(FleetTest.class.getClassLoader()));
        try (PagePool pool = new PagePool(new MemoryBudget(1 << 24), scratch);
                Reports reports = new Reports(new Comings());
                Fleet fleet = new Fleet(new DriverParts(settings, io, pool, new Variables()), reports)) {
            fleet.open();
            assertThat(heard.take()).isEqualTo("1 joined");
            fleet.reclaimed("1");
            assertThat(heard.take()).isEqualTo("1 released");
            assertThat(heard.take()).isEqualTo("2 joined");
            fleet.exited("2", "it crashed");
            assertThat(heard.take()).isEqualTo("2 lost");
        }
    }

    private final class Comings implements BackendEvents {
        @Override
        public void executorJoined(ExecutorInfo executor) {
            heard.add(executor.id() + " joined");
        }

        @Override
        public void executorLost(String executor, String reason) {
            heard.add(executor + " lost");
        }

        @Override
        public void executorReleased(String executor, String reason) {
            heard.add(executor + " released");
        }

        @Override
        public void heartbeat(String executor) {}

        @Override
        public void taskEnded(long attempt, TaskOutcome outcome) {}

        @Override
        public void executorsDelayed(String reason) {
            heard.add(reason);
        }

        @Override
        public void failed(String message, Throwable cause) {
            heard.add(message);
        }
    }
}
