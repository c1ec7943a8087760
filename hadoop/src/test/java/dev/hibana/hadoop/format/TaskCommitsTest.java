package dev.hibana.hadoop.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TaskCommitsTest {
    @Test
    void noCommitOutlivesAnInterruptedCaller() {
        Thread caller = Thread.currentThread();
        AtomicBoolean ended = new AtomicBoolean();
        TaskCommits.Commit<String> slowToStop = attempt -> {
            caller.interrupt();
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException cancelled) {
                Thread.sleep(100);
                ended.set(true);
            }
        };

        assertThatThrownBy(() -> TaskCommits.run(List.of("attempt"), slowToStop))
                .isInstanceOf(InterruptedException.class);
        assertThat(ended).isTrue();
    }
}
