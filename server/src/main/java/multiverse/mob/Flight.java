package multiverse.mob;

import java.util.List;
import multiverse.geometry.Point;
import multiverse.geometry.Route;
import org.jspecify.annotations.Nullable;

/** Runs from someone until they are a safe distance away, or gone. */
final class Flight implements Activity {
  /** Tried in turn until a way is open: straight away, and then ever more to either side. */
  private static final int[] TURNS_DEGREES = {0, 30, -30, 60, -60, 90, -90, 120, -120};

  private static final double MIN_DASH_M = 3;
  private static final double MAX_DASH_M = 15;

  private final Body body;
  private final Senses senses;
  private final long threatOid;
  private final double speedMPerS;
  private final double safeM;
  private @Nullable Route dash;

  Flight(Body body, Senses senses, long threatOid, double speedMPerS, double safeM) {
    this.body = body;
    this.senses = senses;
    this.threatOid = threatOid;
    this.speedMPerS = speedMPerS;
    this.safeM = safeM;
  }

  @Override
  public long step(long nowMs) {
    if (dash != null && dash.equals(body.trajectory) && nowMs < dash.endMs()) {
      return dash.endMs();
    }
    Point threat = senses.locate(body, threatOid, safeM, nowMs);
    if (threat == null) {
      return DONE;
    }
    Point here = body.at(nowMs);
    Point start = body.footprints().nearestOpen(here);
    double fullM = Math.min(MAX_DASH_M, safeM - here.groundDistanceTo(threat) + MIN_DASH_M);
    for (double dashM : new double[] {fullM, MIN_DASH_M}) {
      for (int turn : TURNS_DEGREES) {
        Point refuge = start.ahead(threat.yawTowards(here) + Math.toRadians(turn), dashM);
        if (refuge.isInWorld() && body.footprints().isOpen(start, refuge)) {
          dash = body.walk(List.of(here, start, refuge), speedMPerS, nowMs);
          return dash.endMs();
        }
      }
    }
    body.halt(nowMs);
    return nowMs + Senses.LOOK_MS;
  }
}
