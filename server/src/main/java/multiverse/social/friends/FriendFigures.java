package multiverse.social.friends;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import multiverse.runtime.Tally;

/** Written on the social role's loop, and read by JMX. */
final class FriendFigures implements FriendsMXBean {
  final AtomicInteger watched = new AtomicInteger();
  final Tally actions = new Tally();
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
