package dev.hibana.engine.scheduler;

import dev.hibana.engine.cache.PartitionId;
import java.util.List;

/**
 * The executors that were last known to hold a cached partition. Any of them may have evicted it since. There are none
 * if it was lost with its executor.
 */
public record CacheLocation(PartitionId partition, List<String> executors) {}
