package multiverse.roles.world.movement;

import multiverse.cluster.messages.Placements;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.MoveAllowance;
import org.jspecify.annotations.Nullable;

/** Decides whether a player could have made a move. */
public final class MoveCheck {
  /** A move's start may be this long before it reached the proxy. */
  public static final long MAX_LAG_MS = 3000;

  static final String TOO_FAST = "too fast";

  /**
   * A late move may make a player jump by the drift, and by this long at top speed. That covers
   * turning round at top speed with a delay of a quarter of a second.
   */
  private static final double JUMP_S = 0.45;

  /** Covers the rounding of a velocity to whole millimetres a second. */
  private static final double SPEED_SLACK_M_PER_S = 0.002;

  /** Covers that, and the rounding of positions at each move of a long run. */
  private static final double REACH_SLACK_M_PER_S = 0.02;

  private MoveCheck() {}

  /** Jumps and falls do not count against a top speed. */
  static boolean exceeds(Entity player, Trajectory trajectory, double maxSpeedMPerS) {
    double speedMPerS =
        Heights.isGrounded(player) && trajectory instanceof Motion motion
            ? motion.groundSpeedMPerS()
            : trajectory.speedMPerS();
    return speedMPerS > maxSpeedMPerS + SPEED_SLACK_M_PER_S;
  }

  static void refill(MoveAllowance allowance, long timeMs, double maxSpeedMPerS) {
    allowance.refill(timeMs, maxSpeedMPerS + REACH_SLACK_M_PER_S);
  }

  /** Keeps the start shortly before the time of arrival, and not before the motion it replaces. */
  static Motion withCredibleStart(Motion claimed, Trajectory previous, long receivedMs) {
    long earliestMs = Math.max(receivedMs - MAX_LAG_MS, previous.startMs());
    long latestMs = receivedMs + Placements.CLOCK_ERROR_MS;
    long startMs = Math.max(earliestMs, Math.min(claimed.startMs(), latestMs));
    return startMs == claimed.startMs() ? claimed : claimed.withStart(startMs);
  }

  /** Why nobody may make that move, or null. */
  static @Nullable String objection(Entity player, Motion move, double maxSpeedMPerS) {
    if (exceeds(player, move, maxSpeedMPerS)) {
      return TOO_FAST;
    }
    return move.position().isInWorld() ? null : "outside the world";
  }

  /**
   * Charges a move to the allowance and returns null, or says why that does not cover it.
   *
   * @param driftM how far the move starts from where the last one led
   * @param before where the last move has the player at the time up to which the allowance is
   *     refilled
   * @param after where this one has it
   */
  static @Nullable String charge(
      MoveAllowance allowance, double driftM, Point before, Point after, double maxSpeedMPerS) {
    if (!allowance.coversDrift(driftM)) {
      return "too far from the last move";
    }
    allowance.noteShownAt(before, MoveAllowance.DRIFT_BURST_M + JUMP_S * maxSpeedMPerS);
    if (!allowance.reaches(after)) {
      return "dated too far back";
    }
    allowance.spendDrift(driftM);
    return null;
  }
}
