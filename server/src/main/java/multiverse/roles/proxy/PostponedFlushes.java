package multiverse.roles.proxy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Clients whose interval is over, but whose oldest change is younger than that. Each waits until
 * the change is an interval old, so there are fewer writes and the longest delay stays the same.
 */
final class PostponedFlushes<T> {
  /** The scene's version at a tick, and those whose oldest change came after it. */
  private record Tick<T>(long startNs, long version, List<T> waiting) {}

  /** Oldest first, back to one interval ago. */
  private final ArrayDeque<Tick<T>> ticks = new ArrayDeque<>();

  void noteTick(long nowNs, long version) {
    ticks.add(new Tick<>(nowNs, version, new ArrayList<>()));
  }

  /** Hands over those whose oldest change may date from this time or before. */
  void releaseThrough(long timeNs, Consumer<T> due) {
    while (!ticks.isEmpty() && ticks.element().startNs - timeNs <= 0) {
      ticks.remove().waiting.forEach(due);
    }
  }

  /**
   * Returns false if the change of that version is due already. A change that came after {@code
   * latestNs} counts as one from that time.
   */
  boolean tryPostpone(T client, long oldestVersion, long latestNs) {
    Tick<T> before = null;
    for (Tick<T> tick : ticks) {
      if (tick.version >= oldestVersion || tick.startNs - latestNs > 0) {
        break;
      }
      before = tick;
    }
    return before != null && before.waiting.add(client);
  }
}
