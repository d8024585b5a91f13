package multiverse.roles.social.match;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import multiverse.platform.role.NamedCounters;

/** Written on the social role's loop, and read by JMX. */
final class MatchMetrics implements MatchesMXBean {
  final AtomicInteger queued = new AtomicInteger();
  final AtomicInteger running = new AtomicInteger();
  final NamedCounters started = new NamedCounters();
  final LongAdder seated = new LongAdder();
  final LongAdder waitedMs = new LongAdder();
  final NamedCounters returns = new NamedCounters();
  final LongAdder noInstance = new LongAdder();

  @Override
  public int getQueuedPlayers() {
    return queued.get();
  }

  @Override
  public int getRunningMatches() {
    return running.get();
  }

  @Override
  public Map<String, Long> getStartedByMode() {
    return started.snapshot();
  }

  @Override
  public long getSeatedCount() {
    return seated.sum();
  }

  @Override
  public long getWaitedMillis() {
    return waitedMs.sum();
  }

  @Override
  public Map<String, Long> getReturnsByOutcome() {
    return returns.snapshot();
  }

  @Override
  public long getNoInstanceCount() {
    return noInstance.sum();
  }
}
