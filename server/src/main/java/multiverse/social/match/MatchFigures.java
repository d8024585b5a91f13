package multiverse.social.match;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import multiverse.runtime.Tally;

/** Written on the social role's loop, and read by JMX. */
final class MatchFigures implements MatchesMXBean {
  final AtomicInteger queued = new AtomicInteger();
  final AtomicInteger running = new AtomicInteger();
  final Tally started = new Tally();
  final LongAdder seated = new LongAdder();
  final LongAdder waitedMs = new LongAdder();
  final Tally returns = new Tally();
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
