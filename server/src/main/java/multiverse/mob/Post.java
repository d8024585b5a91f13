package multiverse.mob;

import multiverse.geometry.Motion;
import org.jspecify.annotations.Nullable;

/** Stands at home, and walks back there after a reaction has led it away. */
final class Post implements Activity {
  private static final double SPEED_M_PER_S = 2;
  private static final double AT_HOME_M = 0.1;

  private final Body body;
  private @Nullable Walk wayHome;

  Post(Body body) {
    this.body = body;
  }

  @Override
  public long step(long nowMs) {
    if (wayHome == null && body.at(nowMs).distanceTo(body.home.position()) < AT_HOME_M) {
      body.halt(nowMs);
      return NEVER;
    }
    if (wayHome == null) {
      wayHome = new Walk(body, body.home.position(), SPEED_M_PER_S);
    }
    long dueMs = wayHome.step(nowMs);
    if (dueMs != DONE) {
      return dueMs;
    }
    // It may have stopped short of a footprint, and tries no further.
    wayHome = null;
    body.home = Motion.standing(body.at(nowMs), body.home.yawRadians(), nowMs);
    body.stand(body.home);
    return NEVER;
  }
}
