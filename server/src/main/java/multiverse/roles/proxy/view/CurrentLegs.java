package multiverse.roles.proxy.view;

import java.util.Arrays;
import multiverse.geometry.Motion;
import multiverse.geometry.Trajectory;

/**
 * The leg that each entity is on, by handle. Every round reads them all, and from one flat array
 * that costs a tenth of following each entity's references.
 */
final class CurrentLegs {
  private static final int X_M = 0;
  private static final int Z_M = 1;
  private static final int VX_M_PER_MS = 2;
  private static final int VZ_M_PER_MS = 3;
  private static final int START_MS = 4;
  private static final int END_MS = 5;
  private static final int STRIDE = 6;

  private double[] legs = new double[0];

  void resize(int capacity) {
    legs = Arrays.copyOf(legs, capacity * STRIDE);
  }

  void follow(int handle, Trajectory trajectory, long nowMs) {
    Motion leg = trajectory.legAt(nowMs);
    int at = handle * STRIDE;
    legs[at + X_M] = leg.xMm() / 1e3;
    legs[at + Z_M] = leg.zMm() / 1e3;
    legs[at + VX_M_PER_MS] = leg.vxMmPerS() / 1e6;
    legs[at + VZ_M_PER_MS] = leg.vzMmPerS() / 1e6;
    legs[at + START_MS] = (double) leg.startMs();
    legs[at + END_MS] = (double) trajectory.legEndMs(nowMs);
  }

  void end(int handle) {
    legs[handle * STRIDE + END_MS] = Double.NEGATIVE_INFINITY;
  }

  /** True if the entity must be followed again before its position is asked for. */
  boolean hasEnded(int handle, long nowMs) {
    return nowMs >= legs[handle * STRIDE + END_MS];
  }

  /** The time before which the entity will not leave its place. */
  double stillUntilMs(int handle) {
    int at = handle * STRIDE;
    return legs[at + VX_M_PER_MS] == 0 && legs[at + VZ_M_PER_MS] == 0
        ? legs[at + END_MS]
        : Double.NEGATIVE_INFINITY;
  }

  double xAt(int handle, long nowMs) {
    int at = handle * STRIDE;
    return legs[at + X_M] + legs[at + VX_M_PER_MS] * (nowMs - legs[at + START_MS]);
  }

  double zAt(int handle, long nowMs) {
    int at = handle * STRIDE;
    return legs[at + Z_M] + legs[at + VZ_M_PER_MS] * (nowMs - legs[at + START_MS]);
  }
}
