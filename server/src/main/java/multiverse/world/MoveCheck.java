package multiverse.world;

import multiverse.geometry.Motion;
import multiverse.geometry.Trajectory;
import multiverse.time.TokenBucket;
import org.jspecify.annotations.Nullable;

/** Decides whether a player could have made a move. */
final class MoveCheck {
  /** A move's start may be this long before it reached the proxy, or this long after. */
  private static final long MAX_LAG_MS = 3000;

  private static final long MAX_LEAD_MS = 250;

  /** Rounding and frame rates put honest clients a little off. An allowance stops it adding up. */
  private static final double DRIFT_BURST_M = 2;

  private static final double DRIFT_M_PER_S = 1;

  /** Covers the rounding of a velocity to whole millimetres a second. */
  private static final double SPEED_SLACK_M_PER_S = 0.002;

  private final double maxSpeedMPerS;

  MoveCheck(double maxSpeedMPerS) {
    this.maxSpeedMPerS = maxSpeedMPerS;
  }

  static TokenBucket newDriftAllowance(long nowMs) {
    return new TokenBucket(DRIFT_M_PER_S, DRIFT_BURST_M, nowMs - MAX_LAG_MS);
  }

  /** Keeps the start near the time of arrival, and not before the motion that it replaces. */
  static Motion withCredibleStart(Motion claimed, Trajectory previous, long receivedMs) {
    long earliestMs = Math.max(receivedMs - MAX_LAG_MS, previous.startMs());
    long startMs = Math.max(earliestMs, Math.min(claimed.startMs(), receivedMs + MAX_LEAD_MS));
    return startMs == claimed.startMs() ? claimed : claimed.withStart(startMs);
  }

  /** Why the move is refused, or null. */
  @Nullable String objection(Entity entity, Trajectory previous, Motion move, long receivedMs) {
    if (move.speedMPerS() > maxSpeedMPerS + SPEED_SLACK_M_PER_S) {
      return "too fast";
    }
    if (!move.position().isInWorld()) {
      return "outside the world";
    }
    double offM = previous.positionAt(move.startMs()).distanceTo(move.position());
    return entity.driftM.tryTake(offM, receivedMs) ? null : "too far from the last move";
  }
}
