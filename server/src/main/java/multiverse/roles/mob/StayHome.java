package multiverse.roles.mob;

import multiverse.geometry.Motion;
import org.jspecify.annotations.Nullable;

/** Stands at home, and walks back there after a reaction has led it away. */
final class StayHome implements Activity {
  private static final double SPEED_M_PER_S = 2;
  private static final double AT_HOME_M = 0.1;

  /** A door that shuts it out may open again. */
  private static final long NO_WAY_REST_MS = 10_000;

  private final MobMovement movement;
  private @Nullable Walk wayHome;

  StayHome(MobMovement movement) {
    this.movement = movement;
  }

  @Override
  public long step(long nowMs) {
    if (wayHome == null && movement.at(nowMs).distanceTo(movement.home.position()) < AT_HOME_M) {
      movement.halt(nowMs);
      return NEVER;
    }
    if (wayHome == null) {
      wayHome = new Walk(movement, movement.home.position(), SPEED_M_PER_S);
    }
    long dueMs = wayHome.step(nowMs);
    if (dueMs != DONE) {
      return dueMs;
    }
    boolean foundWay = wayHome.result();
    wayHome = null;
    if (!foundWay) {
      return nowMs + NO_WAY_REST_MS;
    }
    // It may have stopped short of a footprint, and tries no further.
    movement.home = Motion.standing(movement.at(nowMs), movement.home.yawRadians(), nowMs);
    movement.stand(movement.home);
    return NEVER;
  }
}
