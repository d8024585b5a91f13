package multiverse.roles.social.friends;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import multiverse.platform.role.NamedCounters;

/** Written on the social role's loop, and read by JMX. */
final class FriendMetrics implements FriendsMXBean {
  final AtomicInteger watched = new AtomicInteger();
  final NamedCounters actions = new NamedCounters();
  final LongAdder presenceUpdates = new LongAdder();

  @Override
  public int getWatchedFriends() {
    return watched.get();
  }

  @Override
  public Map<String, Long> getActionsByType() {
    return actions.snapshot();
  }

  @Override
  public long getPresenceUpdateCount() {
    return presenceUpdates.sum();
  }
}
