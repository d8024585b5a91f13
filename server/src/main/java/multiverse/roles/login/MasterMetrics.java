package multiverse.roles.login;

import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import multiverse.platform.role.NamedCounters;

/** Counted by the password service, and read by JMX. */
final class MasterMetrics implements MasterMXBean {
  final LongAdder tokens = new LongAdder();
  final NamedCounters refusals = new NamedCounters();
  final LongAdder hashes = new LongAdder();
  final LongAdder hashNanos = new LongAdder();
  volatile int queueDepth;

  @Override
  public long getTokenCount() {
    return tokens.sum();
  }

  @Override
  public Map<String, Long> getRefusalsByReason() {
    return refusals.snapshot();
  }

  @Override
  public int getQueueDepth() {
    return queueDepth;
  }

  @Override
  public long getHashCount() {
    return hashes.sum();
  }

  @Override
  public long getHashMicros() {
    return hashNanos.sum() / 1000;
  }
}
