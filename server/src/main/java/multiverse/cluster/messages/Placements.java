package multiverse.cluster.messages;

import multiverse.geometry.Motion;
import multiverse.geometry.Route;
import multiverse.geometry.Trajectory;

/** Converts between placements and trajectories. */
public final class Placements {
  /** Clocks that follow the world's differ by this much, so a move may be dated so far ahead. */
  public static final long CLOCK_ERROR_MS = 2;

  private Placements() {}

  public static Placement of(long instance, Trajectory trajectory) {
    Placement.Builder placement = Placement.newBuilder().setInstance(instance);
    return trajectory instanceof Route route
        ? placement.setPath(route.toWire()).build()
        : placement.setMotion(((Motion) trajectory).toWire()).build();
  }

  public static Trajectory trajectory(Placement placement) {
    return placement.hasPath()
        ? Route.fromWire(placement.getPath())
        : Motion.fromWire(placement.getMotion());
  }
}
