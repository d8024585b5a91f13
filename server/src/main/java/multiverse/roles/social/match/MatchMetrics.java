package multiverse.roles.social.match;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import multiverse.metrics.Metric;
import multiverse.platform.role.NamedCounters;

/** Written on the social role's loop, and read by JMX. */
final class MatchMetrics {
  @Metric final AtomicInteger queuedPlayers = new AtomicInteger();
  @Metric final AtomicInteger runningMatches = new AtomicInteger();
  @Metric final NamedCounters startedByMode = new NamedCounters();

  /** Players who were given seats. */
  @Metric final LongAdder seatedCount = new LongAdder();

  /** Their waits in the queue, added up. */
  @Metric final LongAdder waitedMillis = new LongAdder();

  /** Players who came back, by how their matches ended for them. */
  @Metric final NamedCounters returnsByOutcome = new NamedCounters();

  /** How often a match had to wait because the world had its limit of instances. */
  @Metric final LongAdder noInstanceCount = new LongAdder();
}
