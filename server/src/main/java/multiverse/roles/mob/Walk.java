package multiverse.roles.mob;

import java.util.List;
import multiverse.geometry.Point;
import multiverse.geometry.Route;
import org.jspecify.annotations.Nullable;

/** Goes round footprints and steep ground to a place. The result is false if there is no way. */
public final class Walk implements Activity {
  private final MobMovement movement;
  private final Point goal;
  private final double speedMPerS;
  private @Nullable Route route;
  private boolean routeReachesGoal;

  public Walk(MobMovement movement, Point goal, double speedMPerS) {
    this.movement = movement;
    this.goal = goal;
    this.speedMPerS = speedMPerS;
  }

  @Override
  public long step(long nowMs) {
    if (route != null && route.equals(movement.trajectory)) {
      if (nowMs < route.endMs()) {
        return route.endMs();
      }
      if (routeReachesGoal) {
        return DONE;
      }
    }
    List<Point> way = movement.ground().plan(movement.at(nowMs), goal);
    routeReachesGoal = !way.isEmpty() && way.size() <= Route.MAX_POINTS;
    if (way.isEmpty()) {
      movement.halt(nowMs);
      return DONE;
    }
    route = movement.walk(way, speedMPerS, nowMs);
    return route.endMs();
  }

  @Override
  public Boolean result() {
    return routeReachesGoal;
  }
}
