package multiverse.wire;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Function;

/** Counts frames and bytes by type, in one direction. One thread counts, and any may read. */
public final class Traffic {
  private final AtomicLongArray frames = new AtomicLongArray(MessageType.values().length);
  private final AtomicLongArray bytes = new AtomicLongArray(MessageType.values().length);

  public void count(MessageType type, int frameCount, int byteCount) {
    int index = type.ordinal();
    frames.setOpaque(index, frames.getPlain(index) + frameCount);
    bytes.setOpaque(index, bytes.getPlain(index) + byteCount);
  }

  public static Map<String, Long> framesByType(Collection<Traffic> parts) {
    return sum(parts, part -> part.frames);
  }

  public static Map<String, Long> bytesByType(Collection<Traffic> parts) {
    return sum(parts, part -> part.bytes);
  }

  private static Map<String, Long> sum(
      Collection<Traffic> parts, Function<Traffic, AtomicLongArray> column) {
    Map<String, Long> totals = new TreeMap<>();
    for (MessageType type : MessageType.values()) {
      long total = parts.stream().mapToLong(part -> column.apply(part).get(type.ordinal())).sum();
      if (total > 0) {
        totals.put(type.name().toLowerCase(Locale.ROOT), total);
      }
    }
    return totals;
  }
}
