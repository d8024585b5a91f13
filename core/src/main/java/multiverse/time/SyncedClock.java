package multiverse.time;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.function.LongSupplier;

/** Follows another clock, by round trips timed on a monotonic source. Thread-safe. */
public final class SyncedClock implements Clock {
  private static final long NANOS_PER_MS = 1_000_000;
  private static final int RECENT_TRIPS = 8;

  /** The clock waits out a backward adjustment up to this size, and steps for a larger one. */
  private static final long MAX_HOLD_MS = 250;

  private record Trip(long offsetNanos, long roundTripNanos) {
    /** True if both can be measurements of one clock, which is read in whole milliseconds. */
    boolean agreesWith(Trip other) {
      return Math.abs(offsetNanos - other.offsetNanos)
          <= (roundTripNanos + other.roundTripNanos) / 2 + NANOS_PER_MS;
    }
  }

  private record Estimate(long offsetNanos, long notBeforeMs) {}

  private final LongSupplier nanoTime;
  private final Deque<Trip> recent = new ArrayDeque<>();
  private volatile Estimate estimate;

  /** Starts from the wall clock, and is timed by {@link System#nanoTime}. */
  public SyncedClock() {
    this(System::nanoTime, System.currentTimeMillis());
  }

  public SyncedClock(LongSupplier nanoTime, long startMs) {
    this.nanoTime = nanoTime;
    estimate = new Estimate(startMs * NANOS_PER_MS - nanoTime.getAsLong(), Long.MIN_VALUE);
  }

  @Override
  public long nowMs() {
    Estimate current = estimate;
    return Math.max(
        current.notBeforeMs,
        Math.floorDiv(nanoTime.getAsLong() + current.offsetNanos, NANOS_PER_MS));
  }

  /** The other clock read {@code remoteMs} between these two readings of the monotonic source. */
  public synchronized void observe(long sentNanos, long remoteMs, long receivedNanos) {
    long roundTripNanos = receivedNanos - sentNanos;
    long remoteNanos = remoteMs * NANOS_PER_MS + NANOS_PER_MS / 2;
    Trip trip = new Trip(remoteNanos - (sentNanos + roundTripNanos / 2), roundTripNanos);
    boolean first = recent.isEmpty();
    recent.removeIf(older -> !older.agreesWith(trip));
    if (recent.size() == RECENT_TRIPS) {
      recent.removeFirst();
    }
    recent.addLast(trip);
    long offsetNanos =
        Collections.min(recent, Comparator.comparingLong(Trip::roundTripNanos)).offsetNanos;
    boolean steps = first || estimate.offsetNanos - offsetNanos > MAX_HOLD_MS * NANOS_PER_MS;
    estimate = new Estimate(offsetNanos, steps ? Long.MIN_VALUE : nowMs());
  }
}
