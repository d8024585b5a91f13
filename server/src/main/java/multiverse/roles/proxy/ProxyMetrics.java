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
}
