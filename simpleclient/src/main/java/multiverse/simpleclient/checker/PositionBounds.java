package multiverse.simpleclient.checker;

import multiverse.geometry.Motion;
import multiverse.geometry.Trajectory;
import org.jspecify.annotations.Nullable;

/**
 * Rules out a whole span at once, where {@link PositionCheck} would try each moment of it. Late
 * views come by the thousand, and trying them all would make the bots later still.
 */
final class PositionBounds {
  private static final double ROUNDING_M = 0.001;

  private PositionBounds() {}

  /** True only if the view was wrong at every moment. The steps are those at the span's start. */
  static boolean isPlainlyWrong(
      long fromMs,
      long untilMs,
      Step observer,
      Step subject,
      @Nullable Trajectory seen,
      double rangeM) {
    long replacedMs = fromMs;
    for (Step other = subject; other != null; other = other.next) {
      Step next = other.next;
      // The end of a push is dated ahead, and holds up the steps after it.
      replacedMs = next == null ? untilMs : Math.max(replacedMs, next.fromMs);
      if (other.earliestMs > untilMs) {
        continue;
      }
      Motion truth = other.motionAt(untilMs);
      if (truth == null || untilMs >= other.mayBeOutMs) {
        return false;
      }
      boolean isWrong =
          seen == null
              ? staysInRange(fromMs, untilMs, observer, other.instance, truth, rangeM)
              : seen instanceof Motion shown
                  && staysApart(
                      Math.max(fromMs, other.earliestMs),
                      Math.min(untilMs, replacedMs),
                      truth,
                      shown);
      if (!isWrong) {
        return false;
      }
    }
    return true;
  }

  private static boolean staysInRange(
      long fromMs, long untilMs, Step observer, long instance, Motion truth, double rangeM) {
    for (Step own = observer; own != null; own = own.nextPossibleAt(untilMs)) {
      Motion eye = own.motion;
      if (eye == null || own.instance != instance) {
        return false;
      }
      double walkedM =
          (eye.groundSpeedMPerS() + truth.groundSpeedMPerS()) * (untilMs - fromMs) / 1e3;
      double distanceM = eye.positionAt(untilMs).groundDistanceTo(truth.positionAt(untilMs));
      if (distanceM + walkedM + ROUNDING_M >= rangeM) {
        return false;
      }
    }
    return true;
  }

  /** By the closest approach of the two lines. */
  private static boolean staysApart(long firstMs, long lastMs, Motion truth, Motion shown) {
    double dx = shown.xAt(firstMs) - truth.xAt(firstMs);
    double dz = shown.zAt(firstMs) - truth.zAt(firstMs);
    double vx = ((double) shown.vxMmPerS() - truth.vxMmPerS()) / 1e3;
    double vz = ((double) shown.vzMmPerS() - truth.vzMmPerS()) / 1e3;
    double untilClosestS = vx == 0 && vz == 0 ? 0 : -(dx * vx + dz * vz) / (vx * vx + vz * vz);
    double closestS = Math.max(0, Math.min(untilClosestS, (lastMs - firstMs) / 1e3));
    dx += vx * closestS;
    dz += vz * closestS;
    return Math.sqrt(dx * dx + dz * dz) > PositionCheck.TOLERANCE_M + ROUNDING_M;
  }
}
