package dev.hibana.cluster.driver;

import static dev.hibana.cluster.driver.History.busiest;
import static dev.hibana.cluster.driver.History.partitions;
import static dev.hibana.cluster.driver.History.partitionsOn;
import static dev.hibana.cluster.launch.TestProcesses.await;
import static dev.hibana.cluster.launch.TestProcesses.isRunning;
import static dev.hibana.cluster.launch.TestProcesses.signal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hibana.Counter;
import dev.hibana.JobEvent.Outcome;
import dev.hibana.JobEvent.TaskStarted;
import dev.hibana.Rdd;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** C2, C3 and C5: executors that get {@code kill -STOP}, and tasks that are slow or will not stop. */
class StragglerTest extends OnTwoProcesses {
    @Test
    void c2AFrozenExecutorIsRoutedAroundAndReplaced() throws Exception {
        Map<String, Long> pids = pids();
        Rdd<Long> shuffled = hibana.range(0, 10_000, PARTITIONS).repartition(PARTITIONS);
        List<Long> expected = shuffled.collect();
        String victim = busiest(history.maps());
        List<Integer> held = partitionsOn(victim, history.maps());
        history.clear();

        signal("STOP", pids.get(victim));
        CompletableFuture<List<Long>> job = hibana.async(shuffled::collect);
        long frozenAt = System.nanoTime();
        await(() -> !history.losses().isEmpty());
        assertThat(Duration.ofNanos(System.nanoTime() - frozenAt)).isLessThan(Duration.ofSeconds(15));

        assertThat(job.get()).isEqualTo(expected);
        assertThat(history.losses())
                .singleElement()
                .matches(loss -> loss.executor().equals(victim));
        assertThat(partitions(history.maps())).isEqualTo(held);
        await(() -> !isRunning(pids.get(victim)) && history.live().size() == 2);
    }

    @Test
    void c2WhatAThawedExecutorReportsLateIsIgnored() throws Exception {
        Map<String, Long> pids = pids();
        String victim = pids.keySet().iterator().next();
        Counter seen = hibana.counter("seen");
        Rdd<Long> rows = hibana.range(0, 1000, PARTITIONS).map(n -> {
            seen.add(1);
            return n;
        });
        signal("STOP", pids.get(victim));
        try {
            assertThat(rows.collect()).isEqualTo(numbers(1000));
        } finally {
            signal("CONT", pids.get(victim));
        }
        await(() -> history.unfinishedTasks() == 0);
        assertThat(history.tasks(Outcome.SUCCEEDED))
                .hasSize(PARTITIONS)
                .noneMatch(task -> task.executor().equals(victim));
        assertThat(history.tasks(Outcome.CANCELLED)).isNotEmpty();
        assertThat(seen.value()).isEqualTo(1000);
    }

    @Test
    void c3AStragglerIsOvertakenByItsBackup() {
        Flag slow = new Flag(folder, "slow");
        List<Long> rows = hibana.range(0, PARTITIONS, PARTITIONS)
                .map(n -> {
                    if (n == 1 && slow.raise()) {
                        Thread.sleep(Long.MAX_VALUE);
                    }
                    return n;
                })
                .collect();
        assertThat(rows).isEqualTo(numbers(PARTITIONS));
        assertThat(history.all(TaskStarted.class)).anyMatch(task -> task.backup() && task.partition() == 1);
        assertThat(history.losses()).isEmpty();
    }

    @Test
    void c3TasksQueuedBehindAStragglerEndWithoutWaitingForIt() throws Exception {
        Flag slow = new Flag(folder, "slow");
        Flag released = new Flag(folder, "released");
        int tasks = 2_000;
        Rdd<Long> rows = hibana.range(0, tasks, tasks).filter(n -> {
            if (n == tasks / 2 && slow.raise()) {
                while (!Files.exists(Path.of(released.file()))) {
                    Thread.interrupted();
                    LockSupport.parkNanos(10_000_000);
                }
            }
            return true;
        });
        try {
            assertThat(rows.count()).isEqualTo(tasks);
            await(() -> history.unfinishedTasks() <= 1);
        } finally {
            released.raise();
        }
        await(() -> history.unfinishedTasks() == 0);
        assertThat(history.losses()).isEmpty();
    }

    @Test
    void c3ASideEffectGetsNoBackup() {
        hibana.range(0, PARTITIONS, PARTITIONS).foreach(n -> Thread.sleep(n == 1 ? 2_000 : 0));
        assertThat(history.all(TaskStarted.class)).hasSize(PARTITIONS);
    }

    @Test
    void c5AnExecutorWhoseTaskIgnoresCancellationIsReplaced() throws Exception {
        Flag stuck = new Flag(folder, "stuck");
        Rdd<Long> row = hibana.range(0, 1, 1);
        CompletableFuture<Long> job = hibana.async(row.filter(n -> {
            stuck.raise();
            while (true) {
                Thread.interrupted();
                LockSupport.park();
            }
        })::count);
        long pid = stuck.awaitRaiser();
        job.cancel(true);
        await(() -> !isRunning(pid) && !history.losses().isEmpty());
        assertThat(history.losses())
                .singleElement()
                .matches(loss -> loss.reason().contains("ignored its cancellation"));
        assertThat(row.count()).isEqualTo(1);
    }
}
