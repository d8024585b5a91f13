package multiverse.simpleclient.check;

import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import org.jspecify.annotations.Nullable;

/** The ways in which what a bot perceives can be wrong. */
enum Fault {
  MISSING("is in range, but missing from the view"),
  LEFT_OVER("is out of range or gone, but still in the view"),
  MISPLACED("is more than 0.5 m from its true place in the view"),
  LINE_LOST("said a line that was lost or came out of order"),
  LINE_UNSAID("was heard to say a line twice, or one that it never said");

  private static final double TOLERANCE_M = 0.5;
  private static final double LEAVE_RANGES = 1.05;

  final String text;

  Fault(String text) {
    this.text = text;
  }

  /**
   * Judges one entity in one view at one moment, and returns null if it is right.
   *
   * @param truth null if the entity is not in the observer's world
   * @param seen null if it is not in the view
   */
  static @Nullable Fault at(
      long timeMs,
      Motion observer,
      double rangeM,
      @Nullable Trajectory truth,
      @Nullable Trajectory seen) {
    if (truth == null) {
      return seen == null ? null : LEFT_OVER;
    }
    Point place = truth.positionAt(timeMs);
    double distanceM = observer.positionAt(timeMs).groundDistanceTo(place);
    if (seen == null) {
      return distanceM < rangeM ? MISSING : null;
    }
    if (distanceM > rangeM * LEAVE_RANGES) {
      return LEFT_OVER;
    }
    return seen.positionAt(timeMs).distanceTo(place) > TOLERANCE_M ? MISPLACED : null;
  }
}
