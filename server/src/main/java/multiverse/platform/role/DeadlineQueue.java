package multiverse.platform.role;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * Things that each need a look at some time, so that a round costs only as much as is due. It holds
 * each thing once. Those with the same deadline come in the order in which they got it.
 */
public final class DeadlineQueue<T> {
  /** A deadline that never comes, and so takes no room. */
  public static final long NEVER = Long.MAX_VALUE;

  private record Entry<T>(long dueMs, long number, T item) {}

  private final Map<T, Entry<T>> byItem = new HashMap<>();
  private final TreeSet<Entry<T>> byDeadline =
      new TreeSet<>(
          Comparator.<Entry<T>>comparingLong(Entry::dueMs).thenComparingLong(Entry::number));
  private long lastNumber;

  /**
   * Has the item come due at that time, unless it is due earlier already. An early look costs less
   * than moving the item at every change.
   */
  public void offer(T item, long dueMs) {
    if (dueMs == NEVER) {
      return;
    }
    Entry<T> present = byItem.get(item);
    if (present == null || dueMs < present.dueMs) {
      remove(item);
      Entry<T> entry = new Entry<>(dueMs, ++lastNumber, item);
      byItem.put(item, entry);
      byDeadline.add(entry);
    }
  }

  public void remove(T item) {
    Entry<T> entry = byItem.remove(item);
    if (entry != null) {
      byDeadline.remove(entry);
    }
  }

  /** Takes out all that are due by that time, the earliest first. */
  public List<T> takeDue(long nowMs) {
    List<T> due = new ArrayList<>();
    while (!byDeadline.isEmpty() && byDeadline.first().dueMs <= nowMs) {
      T item = byDeadline.first().item;
      remove(item);
      due.add(item);
    }
    return due;
  }
}
