package multiverse.roles.social.lobby;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import multiverse.metrics.Metric;
import multiverse.platform.role.NamedCounters;

/** Written on the social role's loop, and read by JMX. */
final class LobbyMetrics {
  /** In the whole world. */
  @Metric final AtomicInteger rooms = new AtomicInteger();

  /** In the whole world. */
  @Metric final AtomicInteger playersInRooms = new AtomicInteger();

  /** Entries that were sent to newcomers, one for each newcomer and listed player. */
  @Metric final LongAdder listedCount = new LongAdder();

  /** What those lists took. */
  @Metric final LongAdder listBytes = new LongAdder();

  /** What was sent after the lists, counted for each receiver. */
  @Metric final LongAdder updateBytes = new LongAdder();

  @Metric final NamedCounters linesByChannel = new NamedCounters();
}
