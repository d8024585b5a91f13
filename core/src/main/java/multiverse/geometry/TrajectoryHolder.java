package multiverse.geometry;

import org.jspecify.annotations.Nullable;

/**
 * Something with a trajectory, which it keeps in its own fields if that is a straight line. An
 * object for it would be one more miss of the CPU's cache, and one more survivor of each garbage
 * collection.
 */
public abstract class TrajectoryHolder {
  private @Nullable Route route;
  private int xMm;
  private int yMm;
  private int zMm;
  private int vxMmPerS;
  private int vyMmPerS;
  private int vzMmPerS;
  private int facing;
  private long startMs;

  public final Trajectory trajectory() {
    return route == null ? line() : route;
  }

  public final double xAt(long timeMs) {
    return route == null ? line().xAt(timeMs) : route.legAt(timeMs).xAt(timeMs);
  }

  public final double zAt(long timeMs) {
    return route == null ? line().zAt(timeMs) : route.legAt(timeMs).zAt(timeMs);
  }

  /** As {@code trajectory().equals(motion)}, without making an object. */
  public final boolean isOn(@Nullable Motion motion) {
    return route == null
        && motion != null
        && startMs == motion.startMs()
        && xMm == motion.xMm()
        && yMm == motion.yMm()
        && zMm == motion.zMm()
        && vxMmPerS == motion.vxMmPerS()
        && vyMmPerS == motion.vyMmPerS()
        && vzMmPerS == motion.vzMmPerS()
        && facing == motion.facing();
  }

  protected final void follow(Trajectory next) {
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

  private Motion line() {
    return new Motion(xMm, yMm, zMm, vxMmPerS, vyMmPerS, vzMmPerS, facing, startMs);
  }
}
