package multiverse.roles.mob;

import java.util.List;
import multiverse.geometry.Point;
import multiverse.geometry.Route;
import org.jspecify.annotations.Nullable;

/** Runs from someone until they are a safe distance away, or gone. */
public final class Flee implements Activity {
  /** Tried in turn until a way is open: straight away, and then ever more to either side. */
  private static final int[] TURNS_DEGREES = {0, 30, -30, 60, -60, 90, -90, 120, -120};

  private static final double MIN_DASH_M = 3;
  private static final double MAX_DASH_M = 15;

  private final MobMovement movement;
  private final MobPerception perception;
  private final long threatOid;
  private final double speedMPerS;
  private final double safeM;
  private @Nullable Route dash;

  public Flee(
      MobMovement movement,
      MobPerception perception,
      long threatOid,
      double speedMPerS,
      double safeM) {
    this.movement = movement;
    this.perception = perception;
    this.threatOid = threatOid;
    this.speedMPerS = speedMPerS;
    this.safeM = safeM;
  }

  @Override
  public long step(long nowMs) {
    if (dash != null && dash.equals(movement.trajectory) && nowMs < dash.endMs()) {
      return dash.endMs();
    }
    Point threat = perception.locate(movement, threatOid, safeM, nowMs);
    if (threat == null) {
      return DONE;
    }
    Point here = movement.at(nowMs);
    Point start = movement.ground().wayOut(here);
    double fullM = Math.min(MAX_DASH_M, safeM - here.groundDistanceTo(threat) + MIN_DASH_M);
    for (double dashM : new double[] {fullM, MIN_DASH_M}) {
      for (int turn : TURNS_DEGREES) {
        Point refuge = start.ahead(threat.yawTowards(here) + Math.toRadians(turn), dashM);
        if (refuge.isInWorld() && movement.ground().isOpen(start, refuge)) {
          dash = movement.walk(List.of(here, start, refuge), speedMPerS, nowMs);
          return dash.endMs();
        }
      }
    }
    movement.halt(nowMs);
    return nowMs + MobPerception.LOOK_MS;
  }
}
