package multiverse.wire;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Counts frames and bytes by type, in one direction. One thread counts, and any may read. */
public final class Traffic {
  /** About what a packet carries over Ethernet. */
  private static final int PACKET_BYTES = 1400;

  private final AtomicLongArray frames = new AtomicLongArray(MessageType.values().length);
  private final AtomicLongArray bytes = new AtomicLongArray(MessageType.values().length);
  private long packets;
  private long headerBytes;

  public void count(MessageType type, int frameCount, int byteCount) {
    int index = type.ordinal();
    frames.setOpaque(index, frames.getPlain(index) + frameCount);
    bytes.setOpaque(index, bytes.getPlain(index) + byteCount);
  }

  /** Estimates the packets that carry one write, each with that much of headers. */
  public void countPackets(int writeBytes, int headerBytesEach) {
    int count = 1 + (writeBytes - 1) / PACKET_BYTES;
    packets += count;
    headerBytes += (long) count * headerBytesEach;
  }

  /** For the counting thread only. */
  public long packets() {
    return packets;
  }

  /** For the counting thread only. */
  public long headerBytes() {
    return headerBytes;
  }

  public long frameBytes() {
    return IntStream.range(0, bytes.length()).mapToLong(bytes::get).sum();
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
