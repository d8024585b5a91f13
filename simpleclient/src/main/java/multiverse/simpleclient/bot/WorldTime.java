package multiverse.simpleclient.bot;

import java.util.concurrent.TimeUnit;
import multiverse.time.Clock;
import multiverse.time.SyncedClock;

/** The world's clock, set from the round trips of all bots. Thread-safe. */
final class WorldTime implements Clock {
  /** Thousands of bots make many trips, so only the best in this long is worth taking. */
  private static final long TRUST_NANOS = TimeUnit.SECONDS.toNanos(30);

  private static final long TRIP_SPACING_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final SyncedClock clock;
  private long claimedNanos = System.nanoTime() - TRIP_SPACING_NANOS;
  private volatile boolean synced;
  private long bestTripNanos;
  private long bestAtNanos;

  WorldTime(SyncedClock clock) {
    this.clock = clock;
  }

  @Override
  public long nowMs() {
    return clock.nowMs();
  }

  /** True once any bot has been in the world. */
  boolean isSynced() {
    return synced;
  }

  /** True if the caller should make a round trip for the clock's sake. */
  synchronized boolean claimTrip() {
    long nowNanos = System.nanoTime();
    boolean due = nowNanos - claimedNanos >= TRIP_SPACING_NANOS;
    if (due) {
      claimedNanos = nowNanos;
    }
    return due;
  }

  synchronized void observe(long sentNanos, long worldMs) {
    long nowNanos = System.nanoTime();
    long tripNanos = nowNanos - sentNanos;
    boolean contradicts =
        Math.abs(clock.nowMs() - worldMs)
            > TimeUnit.NANOSECONDS.toMillis(tripNanos + bestTripNanos) + 2;
    if (!synced
        || contradicts
        || tripNanos < bestTripNanos
        || nowNanos - bestAtNanos > TRUST_NANOS) {
      clock.observe(sentNanos, worldMs, nowNanos);
      bestTripNanos = tripNanos;
      bestAtNanos = nowNanos;
      synced = true;
    }
  }
}
