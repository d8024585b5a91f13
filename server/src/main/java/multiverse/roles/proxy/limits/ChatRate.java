package multiverse.roles.proxy.limits;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Limits how fast each character speaks. A line goes to many, so the limit outlasts the link:
 * logging in again, which may be on another shard, is no way round it. Thread-safe.
 */
public final class ChatRate {
  public static final int LINES_PER_S = 10;
  private static final int LINES_AT_ONCE = 50;
  private static final long LINE_MS = 1000 / LINES_PER_S;

  /** When each character's lines so far will have been earned, at the steady rate. */
  private final Map<Long, Long> earnedMsByOid = new ConcurrentHashMap<>();

  public boolean tryLine(long oid, long nowMs) {
    long earnedMs = earnedMs(oid, nowMs) + LINE_MS;
    boolean allowed = earnedMs - nowMs <= LINES_AT_ONCE * LINE_MS;
    if (allowed) {
      earnedMsByOid.put(oid, earnedMs);
    }
    return allowed;
  }

  /** Never before now. */
  public long earnedMs(long oid, long nowMs) {
    return Math.max(nowMs, earnedMsByOid.getOrDefault(oid, nowMs));
  }

  /** Counts what the character has said at another proxy, or before a restart. */
  public void restore(long oid, long earnedMs, long nowMs) {
    if (earnedMs > nowMs) {
      // A later time than any speaker can reach means that the clock has been set back.
      earnedMsByOid.merge(oid, Math.min(earnedMs, nowMs + LINES_AT_ONCE * LINE_MS), Math::max);
    }
  }

  public void forgetEarned(long nowMs) {
    earnedMsByOid.values().removeIf(earnedMs -> earnedMs <= nowMs);
  }
}
