package multiverse.roles.social.dispatch;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import multiverse.metrics.Metric;
import multiverse.platform.role.NamedCounters;

/** Written on the social role's loop, and read by JMX. */
final class SocialMetrics {
  /** In the whole world. */
  @Metric final AtomicInteger onlinePlayers = new AtomicInteger();

  /** Those whose home is this role. */
  @Metric final AtomicInteger servedPlayers = new AtomicInteger();

  @Metric final AtomicInteger openRequests = new AtomicInteger();
  @Metric final LongAdder requestCount = new LongAdder();

  /** Requests that another social role had left unanswered. */
  @Metric final LongAdder repeatCount = new LongAdder();

  /** How often a proxy acknowledged nothing in time. */
  @Metric final LongAdder resendCount = new LongAdder();

  @Metric final NamedCounters refusalsByReason = new NamedCounters();
}
