package multiverse.roles.proxy;

import java.util.concurrent.atomic.LongAdder;
import multiverse.platform.role.TickTimes;
import multiverse.wire.Traffic;

/** Written on one shard's loop, and read by JMX and the other shards. */
final class ShardMetrics {
  final Traffic sent = new Traffic();
  final Traffic received = new Traffic();
  final TickTimes ticks = new TickTimes();
  final LongAdder skippedFlushes = new LongAdder();
  volatile double flushIntervalMs;

  /** How long its next client has waited, or 0 if it is not late. */
  volatile double lateWaitMs;

  volatile long answerDelayMs;
  volatile int sessions;
  volatile int waiting;
  volatile int entities;
  volatile int handles;
  volatile int watchedBlocks;
  volatile long gaps;
}
