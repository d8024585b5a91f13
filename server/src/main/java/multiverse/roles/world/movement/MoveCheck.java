package multiverse.roles.world.movement;

import multiverse.cluster.messages.Placements;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import multiverse.roles.world.entities.MoveAllowance;
import org.jspecify.annotations.Nullable;

/** Decides whether a player could have made a move. */
public final class MoveCheck {
  /** A move's start may be this long before it reached the proxy. */
  public static final long MAX_LAG_MS = 3000;

  /**
   * A late move may make a player jump by the drift, and by this long at top speed. That covers
   * turning round at top speed with a delay of a quarter of a second.
   */
  private static final double JUMP_S = 0.45;

  /** Covers the rounding of a velocity to whole millimetres a second. */
  private static final double SPEED_SLACK_M_PER_S = 0.002;

  /** Covers that, and the rounding of positions at each move of a long run. */
  private static final double REACH_SLACK_M_PER_S = 0.02;

  private final double maxSpeedMPerS;
  private final double jumpM;

  MoveCheck(double maxSpeedMPerS) {
    this.maxSpeedMPerS = maxSpeedMPerS;
    jumpM = MoveAllowance.DRIFT_BURST_M + JUMP_S * maxSpeedMPerS;
  }

  /** Keeps the start shortly before the time of arrival, and not before the motion it replaces. */
  static Motion withCredibleStart(Motion claimed, Trajectory previous, long receivedMs) {
    long earliestMs = Math.max(receivedMs - MAX_LAG_MS, previous.startMs());
    long latestMs = receivedMs + Placements.CLOCK_ERROR_MS;
    long startMs = Math.max(earliestMs, Math.min(claimed.startMs(), latestMs));
    return startMs == claimed.startMs() ? claimed : claimed.withStart(startMs);
  }

  /** Why nobody may make that move, or null. */
  @Nullable String objection(Motion move) {
    if (move.speedMPerS() > maxSpeedMPerS + SPEED_SLACK_M_PER_S) {
      return "too fast";
    }
    return move.position().isInWorld() ? null : "outside the world";
  }

  /**
   * Charges a move to the allowance and returns null, or says why that does not cover it.
   *
   * @param driftM how far the move starts from where the last one led
   * @param before where the last move has the player at {@code timeMs}
   * @param after where this one has it
   */
  @Nullable String charge(
      MoveAllowance allowance, double driftM, Point before, Point after, long timeMs) {
    allowance.refill(timeMs, maxSpeedMPerS + REACH_SLACK_M_PER_S);
    if (!allowance.coversDrift(driftM)) {
      return "too far from the last move";
    }
    allowance.noteShownAt(before, jumpM);
    if (!allowance.reaches(after)) {
      return "dated too far back";
    }
    allowance.spendDrift(driftM);
    return null;
  }
}
