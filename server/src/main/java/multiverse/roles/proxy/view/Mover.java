package multiverse.roles.proxy.view;

import multiverse.geometry.Motion;
import multiverse.geometry.Route;
import multiverse.geometry.Trajectory;
import org.jspecify.annotations.Nullable;

/**
 * Something with a trajectory, which it keeps in its own fields if that is a straight line. An
 * object for it would be one more read from memory in each flush, and one more for the collector to
 * copy in each pause.
 */
abstract class Mover {
  long instance;
  private @Nullable Route route;
  private int xMm;
  private int yMm;
  private int zMm;
  private int vxMmPerS;
  private int vyMmPerS;
  private int vzMmPerS;
  private int facing;
  private long startMs;

  final Trajectory trajectory() {
    return route == null ? line() : route;
  }

  final double xAt(long timeMs) {
    return route == null ? line().xAt(timeMs) : route.legAt(timeMs).xAt(timeMs);
  }

  final double zAt(long timeMs) {
    return route == null ? line().zAt(timeMs) : route.legAt(timeMs).zAt(timeMs);
  }

  final void follow(long nextInstance, Trajectory next) {
    instance = nextInstance;
    if (next instanceof Motion motion) {
      route = null;
      xMm = motion.xMm();
      yMm = motion.yMm();
      zMm = motion.zMm();
      vxMmPerS = motion.vxMmPerS();
      vyMmPerS = motion.vyMmPerS();
      vzMmPerS = motion.vzMmPerS();
      facing = motion.facing();
      startMs = motion.startMs();
    } else {
      route = (Route) next;
    }
  }

  final boolean follows(long otherInstance, Trajectory other) {
    return instance == otherInstance && trajectory().equals(other);
  }

  private Motion line() {
    return new Motion(xMm, yMm, zMm, vxMmPerS, vyMmPerS, vzMmPerS, facing, startMs);
  }
}
