package multiverse.simpleclient.checker;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import multiverse.protocol.BlockedList;

/** Whom a character has blocked, as its own client was told. Any thread may read. */
final class BlockedSpeakers {
  private static final long STILL = Long.MAX_VALUE;

  private final Map<Long, Long> untilMsByOid = new ConcurrentHashMap<>();

  void set(BlockedList list, long nowMs) {
    untilMsByOid.replaceAll((oid, untilMs) -> Math.min(untilMs, nowMs));
    list.getEntriesList().forEach(entry -> untilMsByOid.put(entry.getOid(), STILL));
  }

  /** The list comes on the same link as the lines, so no line of these may follow it. */
  boolean includes(long oid) {
    return includedSince(oid, STILL);
  }

  /** True if it was blocked at that time or later. */
  boolean includedSince(long oid, long timeMs) {
    return !untilMsByOid.isEmpty() && untilMsByOid.getOrDefault(oid, Long.MIN_VALUE) >= timeMs;
  }
}
