package multiverse.roles.proxy;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import multiverse.platform.role.NamedCounters;

/** The counts that a proxy's shards share. Thread-safe. */
final class ProxyMetrics {
  final AtomicInteger users = new AtomicInteger();
  final AtomicInteger peakUsers = new AtomicInteger();
  final AtomicInteger spectators = new AtomicInteger();
  final LongAdder logins = new LongAdder();
  final LongAdder logouts = new LongAdder();
  final NamedCounters refusals = new NamedCounters();
  final NamedCounters disconnects = new NamedCounters();
  final List<ShardMetrics> shards;

  ProxyMetrics(int shardCount) {
    shards = Stream.generate(ShardMetrics::new).limit(shardCount).toList();
  }

  /** How long the slowest world manager takes to answer. */
  long worldAnswerDelayMs() {
    return shards.stream().mapToLong(shard -> shard.answerDelayMs).max().orElse(0);
  }

  double longestLateWaitMsBesides(ShardMetrics own) {
    double longestMs = 0;
    for (ShardMetrics shard : shards) {
      longestMs = shard == own ? longestMs : Math.max(longestMs, shard.lateWaitMs);
    }
    return longestMs;
  }
}
