package multiverse.roles.social.lobby;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import multiverse.platform.role.NamedCounters;

/** Written on the social role's loop, and read by JMX. */
final class LobbyMetrics implements LobbyMXBean {
  final AtomicInteger rooms = new AtomicInteger();
  final AtomicInteger players = new AtomicInteger();
  final LongAdder listed = new LongAdder();
  final LongAdder listBytes = new LongAdder();
  final LongAdder updateBytes = new LongAdder();
  final NamedCounters lines = new NamedCounters();

  @Override
  public int getRooms() {
    return rooms.get();
  }

  @Override
  public int getPlayersInRooms() {
    return players.get();
  }

  @Override
  public long getListedCount() {
    return listed.sum();
  }

  @Override
  public long getListBytes() {
    return listBytes.sum();
  }

  @Override
  public long getUpdateBytes() {
    return updateBytes.sum();
  }

  @Override
  public Map<String, Long> getLinesByChannel() {
    return lines.snapshot();
  }
}
