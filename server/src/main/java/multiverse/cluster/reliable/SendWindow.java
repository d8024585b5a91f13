package multiverse.cluster.reliable;

import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * The sending end of an ordered, acknowledged stream. Items are numbered from 1, and kept until
 * they are acknowledged. The receiver takes only the number after its last, and acknowledges how
 * many it has taken. When that takes too long, the sender calls {@link #rewind} and sends again.
 */
public final class SendWindow<T> {
  private final ArrayDeque<T> sent = new ArrayDeque<>(2);
  private final ArrayDeque<T> unsent = new ArrayDeque<>(2);
  private final int maxWeightInFlight;
  private final ToIntFunction<T> weigher;
  private long acknowledged;
  private long weightInFlight;

  /** Sending pauses while the items on their way weigh {@code maxWeightInFlight} or more. */
  public SendWindow(int maxWeightInFlight, ToIntFunction<T> weigher) {
    this.maxWeightInFlight = maxWeightInFlight;
    this.weigher = weigher;
  }

  public void add(T item) {
    unsent.add(item);
  }

  /** How many items are not acknowledged, whether they were sent or not. */
  public int size() {
    return sent.size() + unsent.size();
  }

  public boolean canSend() {
    return !unsent.isEmpty() && weightInFlight < maxWeightInFlight;
  }

  /** Returns the item to send next, whose number is then {@link #lastSent}. */
  public T next() {
    T item = unsent.remove();
    sent.add(item);
    weightInFlight += weigher.applyAsInt(item);
    return item;
  }

  public long lastSent() {
    return acknowledged + sent.size();
  }

  /** Hands the items up to this number to {@code onDelivered}. False if none of them was left. */
  public boolean acknowledge(long number, Consumer<T> onDelivered) {
    boolean progress = number > acknowledged;
    for (; acknowledged < number; acknowledged++) {
      if (sent.isEmpty()) {
        // It was sent before a rewind.
        next();
      }
      T item = sent.remove();
      weightInFlight -= weigher.applyAsInt(item);
      onDelivered.accept(item);
    }
    return progress;
  }

  /** Makes every item that is on its way due to be sent again. */
  public void rewind() {
    while (!sent.isEmpty()) {
      unsent.addFirst(sent.removeLast());
    }
    weightInFlight = 0;
  }

  /**
   * Rewinds for a new receiver, and takes out the sent items that must not arrive twice. Later
   * items take over their numbers.
   */
  public List<T> rewindWithout(Predicate<T> onceOnly) {
    List<T> removed = sent.stream().filter(onceOnly).toList();
    sent.removeIf(onceOnly);
    rewind();
    return removed;
  }

  public void clear() {
    rewind();
    unsent.clear();
  }
}
