package dev.hibana.cluster.driver;

import dev.hibana.JobEvent;
import dev.hibana.JobEvent.Outcome;
import dev.hibana.JobEvent.TaskEnded;
import dev.hibana.JobListener;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** All that an application's listener has heard since it was last cleared, and which executors it has now. */
final class History implements JobListener {
    private final List<JobEvent> events = new ArrayList<>();
    private final Map<String, JobEvent.ExecutorJoined> live = new LinkedHashMap<>();
    private final Set<Long> running = new HashSet<>();

    /** A task that lost to its backup outlasts its job, and may end when the next test has begun. */
    private final Set<Long> leftOver = new HashSet<>();

    @Override
    public synchronized void onEvent(JobEvent event) {
        if (event instanceof TaskEnded ended && leftOver.remove(ended.attempt())) {
            return;
        }
        events.add(event);
        if (event instanceof JobEvent.TaskStarted started) {
            running.add(started.attempt());
        } else if (event instanceof TaskEnded ended) {
            running.remove(ended.attempt());
        } else if (event instanceof JobEvent.ExecutorJoined joined) {
            live.put(joined.executor(), joined);
        } else if (event instanceof JobEvent.ExecutorLost lost) {
            live.remove(lost.executor());
        }
    }

    synchronized void clear() {
        events.clear();
        leftOver.addAll(running);
        running.clear();
    }

    synchronized int unfinishedTasks() {
        return running.size();
    }

    synchronized Map<String, JobEvent.ExecutorJoined> live() {
        return Map.copyOf(live);
    }

    synchronized <E extends JobEvent> List<E> all(Class<E> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    List<JobEvent.ExecutorLost> losses() {
        return all(JobEvent.ExecutorLost.class);
    }

    List<TaskEnded> tasks(Outcome outcome) {
        return all(TaskEnded.class).stream()
                .filter(task -> task.outcome() == outcome)
                .toList();
    }

    /** The map tasks whose output was used. */
    List<TaskEnded> maps() {
        return tasks(Outcome.SUCCEEDED).stream()
                .filter(task -> task.metrics().shuffleBytesWritten() > 0)
                .toList();
    }

    /** The successful tasks that found nothing cached. */
    List<TaskEnded> uncached() {
        return tasks(Outcome.SUCCEEDED).stream()
                .filter(task -> task.metrics().cachedPartitionsRead() == 0)
                .toList();
    }

    static String busiest(List<TaskEnded> tasks) {
        return Collections.max(
                        tasks,
                        Comparator.comparingInt(
                                task -> partitionsOn(task.executor(), tasks).size()))
                .executor();
    }

    static List<Integer> partitionsOn(String executor, List<TaskEnded> tasks) {
        return partitions(
                tasks.stream().filter(task -> task.executor().equals(executor)).toList());
    }

    static List<Integer> partitions(List<TaskEnded> tasks) {
        return tasks.stream().map(TaskEnded::partition).sorted().toList();
    }
}
