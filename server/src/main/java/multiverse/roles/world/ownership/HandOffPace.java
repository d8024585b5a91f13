package multiverse.roles.world.ownership;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import multiverse.roles.world.entities.Entity;

/**
 * Lets the entities that a change of territory has displaced go a few at a time. A world manager
 * that has had little to do has compiled nothing yet, and would keep hundreds frozen for seconds if
 * they came at once. Those who wait for their turn play on where they are.
 */
final class HandOffPace {
  private static final int FIRST_HAND_OFFS = 4;

  /** After 12 doublings 16,000 have had their turn, well within the default time for a drain. */
  private static final long DOUBLING_MS = 800;

  private final Set<Entity> waiting = new LinkedHashSet<>();
  private long startMs;
  private long granted;

  /**
   * Those who still wait for an earlier change keep its pace, or frequent changes would starve
   * them.
   */
  void enqueue(Collection<Entity> displaced, long nowMs) {
    if (waiting.isEmpty()) {
      startMs = nowMs;
      granted = 0;
    }
    waiting.addAll(displaced);
  }

  boolean isWaiting(Entity entity) {
    return !waiting.isEmpty() && waiting.contains(entity);
  }

  /** Those whose turn has come. */
  List<Entity> takeDue(long nowMs) {
    if (waiting.isEmpty()) {
      return List.of();
    }
    double allowed = FIRST_HAND_OFFS * Math.pow(2, (double) (nowMs - startMs) / DOUBLING_MS);
    List<Entity> due = new ArrayList<>();
    for (Iterator<Entity> next = waiting.iterator();
        next.hasNext() && granted < allowed;
        granted++) {
      due.add(next.next());
      next.remove();
    }
    return due;
  }
}
