package multiverse.cluster.messages;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/** Cuts a list into parts that each fit one message on the bus, which carries 1 MB. */
public final class MessageParts {
  private static final int MAX_ITEMS = 100;
  private static final int MAX_BYTES = 500_000;

  private MessageParts() {}

  /** {@code largeBytes} may give 0 for an item that is known to be small. */
  public static <T> List<List<T>> of(List<T> items, ToIntFunction<T> largeBytes) {
    List<List<T>> parts = new ArrayList<>();
    int start = 0;
    int bytes = 0;
    for (int end = 1; end <= items.size(); end++) {
      bytes += largeBytes.applyAsInt(items.get(end - 1));
      if (end == items.size() || end - start == MAX_ITEMS || bytes > MAX_BYTES) {
        parts.add(items.subList(start, end));
        start = end;
        bytes = 0;
      }
    }
    return parts;
  }
}
