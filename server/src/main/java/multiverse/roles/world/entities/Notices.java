package multiverse.roles.world.entities;

import java.util.ArrayDeque;
import java.util.Collection;
import multiverse.cluster.messages.Notice;

/** The notices that an entity's controller has yet to confirm, oldest first. */
public final class Notices {
  private final ArrayDeque<Notice> unconfirmed = new ArrayDeque<>(0);
  private int bytes;

  void add(Notice notice) {
    unconfirmed.add(notice);
    bytes += notice.getSerializedSize();
  }

  public void confirmThrough(long number) {
    while (!isEmpty() && firstNumber() <= number) {
      bytes -= unconfirmed.removeFirst().getSerializedSize();
    }
  }

  void withdraw(long number) {
    for (var newestFirst = unconfirmed.descendingIterator(); newestFirst.hasNext(); ) {
      Notice notice = newestFirst.next();
      if (notice.getNumber() == number) {
        newestFirst.remove();
        bytes -= notice.getSerializedSize();
      }
      if (notice.getNumber() <= number) {
        return;
      }
    }
  }

  public boolean isEmpty() {
    return unconfirmed.isEmpty();
  }

  public boolean areFewerThan(int maxCount, int maxBytes) {
    return unconfirmed.size() < maxCount && bytes < maxBytes;
  }

  long firstNumber() {
    return unconfirmed.getFirst().getNumber();
  }

  Collection<Notice> all() {
    return unconfirmed;
  }
}
