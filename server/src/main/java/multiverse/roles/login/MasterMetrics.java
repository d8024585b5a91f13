package multiverse.roles.login;

import java.util.concurrent.atomic.LongAdder;
import multiverse.metrics.Metric;
import multiverse.platform.role.NamedCounters;

/** Counted by the password service, and read by JMX. */
public final class MasterMetrics {
  @Metric final LongAdder tokenCount = new LongAdder();
  @Metric final NamedCounters refusalsByReason = new NamedCounters();
  @Metric final LongAdder hashCount = new LongAdder();
  final LongAdder hashNanos = new LongAdder();

  /** Sign-ins whose passwords have yet to be hashed. */
  @Metric public volatile int queueDepth;

  /** Time that sign-ins spent with the hashing threads. */
  @Metric
  public long getHashMicros() {
    return hashNanos.sum() / 1000;
  }
}
