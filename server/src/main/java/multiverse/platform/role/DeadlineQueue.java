package multiverse.platform.role;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongHeapIndirectPriorityQueue;
import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Things that each need a look at some time, so that a round costs only as much as is due. It holds
 * each thing once. Those with the same deadline come in the order in which they got it.
 */
public final class DeadlineQueue<T> {
  /** A deadline that never comes, and so takes no room. */
  public static final long NEVER = Long.MAX_VALUE;

  // Each item has a slot in these. An object for it would be copied by every garbage collection.
  private final List<@Nullable T> items = new ArrayList<>();
  private long[] deadlinesMs = new long[16];
  private long[] numbers = new long[deadlinesMs.length];

  private final Object2IntMap<T> slots = new Object2IntOpenHashMap<>();
  private final IntArrayList freeSlots = new IntArrayList();
  private LongHeapIndirectPriorityQueue byDeadline = new LongHeapIndirectPriorityQueue(deadlinesMs);
  private long lastNumber;

  /**
   * Has the item come due at that time, unless it is due earlier already. An early look costs less
   * than moving the item at every change.
   */
  public void offer(T item, long dueMs) {
    int present = slots.getOrDefault(item, -1);
    if (dueMs >= (present < 0 ? NEVER : deadlinesMs[present])) {
      return;
    }
    remove(item);
    int slot = takeSlot();
    items.set(slot, item);
    slots.put(item, slot);
    deadlinesMs[slot] = dueMs;
    numbers[slot] = ++lastNumber;
    byDeadline.enqueue(slot);
  }

  public void remove(T item) {
    if (slots.containsKey(item)) {
      int slot = slots.removeInt(item);
      byDeadline.remove(slot);
      items.set(slot, null);
      freeSlots.push(slot);
    }
  }

  /** Takes out all that are due by that time, the earliest first. */
  public List<T> takeDue(long nowMs) {
    List<Integer> dueSlots = new ArrayList<>();
    while (!byDeadline.isEmpty() && deadlinesMs[byDeadline.first()] <= nowMs) {
      dueSlots.add(byDeadline.dequeue());
    }
    dueSlots.sort(
        Comparator.<Integer>comparingLong(slot -> deadlinesMs[slot])
            .thenComparingLong(slot -> numbers[slot]));
    List<T> due = new ArrayList<>();
    dueSlots.forEach(slot -> due.add(Objects.requireNonNull(items.get(slot))));
    due.forEach(this::remove);
    return due;
  }

  private int takeSlot() {
    if (!freeSlots.isEmpty()) {
      return freeSlots.popInt();
    }
    if (items.size() == deadlinesMs.length) {
      deadlinesMs = Arrays.copyOf(deadlinesMs, 2 * items.size());
      numbers = Arrays.copyOf(numbers, deadlinesMs.length);
      byDeadline = new LongHeapIndirectPriorityQueue(deadlinesMs, slots.values().toIntArray());
    }
    items.add(null);
    return items.size() - 1;
  }
}
