package multiverse.roles.world.entities;

import multiverse.cluster.messages.EntityState;
import multiverse.cluster.messages.Takeoff;
import multiverse.geometry.Point;
import org.jspecify.annotations.Nullable;

/**
 * How far a player's next move may depart from what the world has shown of it. It follows the
 * player through hand-offs and logins, so that neither renews it.
 *
 * <p>A late move makes the player jump, and a limit on each jump would let small ones add up. So
 * the limit is on the sum: from every place where the player has been shown, it may get as far as
 * its top speed takes it, and one jump further. Each such place gives a growing sphere, and
 * <i>reach</i> is a sphere that lies within all of them.
 */
public final class MoveAllowance {
  /** Rounding and frame rates put honest clients a little off their last motion. */
  public static final double DRIFT_BURST_M = 2;

  private static final double DRIFT_M_PER_S = 1;

  /** Only a teleport takes a player so far out of reach. */
  private static final double LOST_M = 1;

  /** Set while the player is in the air without flying. Written by Heights. */
  public @Nullable Takeoff takeoff;

  private long timeMs;
  private double driftM = DRIFT_BURST_M;

  // As a Point, the centre would be an object for each player that every collection has to copy.
  private double centreX;
  private double centreY;
  private double centreZ;
  private double reachM = Double.POSITIVE_INFINITY;

  MoveAllowance(EntityState state) {
    if (state.hasAllowance()) {
      EntityState.Allowance carried = state.getAllowance();
      timeMs = carried.getTimeMs();
      driftM = carried.getDriftM();
      setCentre(carried.getX(), carried.getY(), carried.getZ());
      reachM = carried.getReachM();
      takeoff = carried.hasTakeoff() ? carried.getTakeoff() : null;
    }
  }

  EntityState.Allowance toWire() {
    EntityState.Allowance.Builder carried = EntityState.Allowance.newBuilder();
    return (takeoff == null ? carried : carried.setTakeoff(takeoff))
        .setTimeMs(timeMs)
        .setDriftM(driftM)
        .setX(centreX)
        .setY(centreY)
        .setZ(centreZ)
        .setReachM(reachM)
        .build();
  }

  public void onTeleport() {
    reachM = Double.POSITIVE_INFINITY;
  }

  public void refill(long nowMs, double speedMPerS) {
    if (nowMs > timeMs) {
      double elapsedS = (nowMs - timeMs) / 1000.0;
      driftM = Math.min(DRIFT_BURST_M, driftM + DRIFT_M_PER_S * elapsedS);
      reachM += speedMPerS * elapsedS;
      timeMs = nowMs;
    }
  }

  /** Narrows reach to the largest sphere within it that is also within a jump of that place. */
  public void noteShownAt(Point place, double jumpM) {
    double offM = distanceToCentreM(place);
    double spareM = reachM - offM;
    if (spareM >= jumpM || spareM < -LOST_M) {
      setCentre(place.x(), place.y(), place.z());
      reachM = jumpM;
    } else if (offM + reachM > jumpM) {
      double share = (jumpM - spareM) / 2 / offM;
      setCentre(
          place.x() + (centreX - place.x()) * share,
          place.y() + (centreY - place.y()) * share,
          place.z() + (centreZ - place.z()) * share);
      reachM = (jumpM + spareM) / 2;
    }
  }

  public boolean reaches(Point place) {
    return distanceToCentreM(place) <= reachM;
  }

  public boolean coversDrift(double distanceM) {
    return distanceM <= driftM;
  }

  public void spendDrift(double distanceM) {
    driftM -= distanceM;
  }

  private double distanceToCentreM(Point place) {
    return place.distanceTo(new Point(centreX, centreY, centreZ));
  }

  private void setCentre(double x, double y, double z) {
    centreX = x;
    centreY = y;
    centreZ = z;
  }
}
