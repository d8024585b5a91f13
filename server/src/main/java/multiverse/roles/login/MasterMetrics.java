package multiverse.roles.login;

import com.google.protobuf.MessageLite;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import multiverse.metrics.Metric;
import multiverse.platform.role.NamedCounters;
import multiverse.protocol.Refusal;
import multiverse.protocol.WorldAccess;

/** Counted by the master service, and read by JMX. */
public final class MasterMetrics {
  @Metric final LongAdder tokenCount = new LongAdder();
  @Metric final NamedCounters refusalsByReason = new NamedCounters();
  @Metric final LongAdder hashCount = new LongAdder();
  final LongAdder hashNanos = new LongAdder();

  @Metric final LongAdder registrationCount = new LongAdder();
  @Metric final LongAdder passwordChangeCount = new LongAdder();
  @Metric final LongAdder deletionCount = new LongAdder();

  /** Requests that wait for a hashing thread or for the provider. */
  @Metric public final AtomicInteger queueDepth = new AtomicInteger();

  /** The worlds of a master that runs alone to which the last delivery of sign-outs failed. */
  @Metric final AtomicInteger unreachableWorlds = new AtomicInteger();

  void count(MessageLite answer) {
    if (answer instanceof Refusal refusal) {
      refusalsByReason.add(refusal.getReason());
    } else if (answer instanceof WorldAccess) {
      tokenCount.increment();
    }
  }

  /** Time that sign-ins spent with the hashing threads. */
  @Metric
  public long getHashMicros() {
    return hashNanos.sum() / 1000;
  }
}
