package multiverse.geometry;

import java.util.Arrays;
import java.util.List;
import multiverse.protocol.MobPath;
import org.jspecify.annotations.Nullable;

/** A MobPath as a series of straight legs, of which the last stands at the end. */
public final class Route implements Trajectory {
  public static final int MAX_POINTS = 256;

  private final MobPath wire;
  private final Motion[] legs;

  private Route(MobPath wire) {
    int points = wire.getPointsMmCount() / 3;
    if (points < 1
        || points > MAX_POINTS
        || wire.getPointsMmCount() % 3 != 0
        || wire.getSpeedMmPerS() <= 0) {
      throw new IllegalArgumentException(
          "a path needs 1 to " + MAX_POINTS + " points and a speed above zero");
    }
    this.wire = wire;
    legs = new Motion[points];
    double speed = wire.getSpeedMmPerS() / 1000.0;
    double elapsedS = 0;
    int facing = 0;
    for (int i = 0; i < points; i++) {
      Point from = point(i);
      Point to = point(Math.min(i + 1, points - 1));
      double seconds = from.distanceTo(to) / speed;
      double perS = seconds == 0 ? 0 : 1 / seconds;
      if (seconds > 0) {
        facing = Motion.facingAlong(to.x() - from.x(), to.z() - from.z());
      }
      legs[i] =
          new Motion(
              Motion.mm(from.x()),
              Motion.mm(from.y()),
              Motion.mm(from.z()),
              Motion.mm((to.x() - from.x()) * perS),
              Motion.mm((to.y() - from.y()) * perS),
              Motion.mm((to.z() - from.z()) * perS),
              facing,
              wire.getStartMs() + Math.round(elapsedS * 1000));
      elapsedS += seconds;
    }
  }

  public static Route of(List<Point> points, double speedMPerS, long startMs) {
    MobPath.Builder path =
        MobPath.newBuilder().setStartMs(startMs).setSpeedMmPerS(Motion.mm(speedMPerS));
    for (Point point : points) {
      point.requireInWorld();
      path.addPointsMm(Motion.mm(point.x()))
          .addPointsMm(Motion.mm(point.y()))
          .addPointsMm(Motion.mm(point.z()));
    }
    return new Route(path.build());
  }

  public static Route fromWire(MobPath path) {
    return new Route(path);
  }

  public MobPath toWire() {
    return wire;
  }

  @Override
  public long startMs() {
    return wire.getStartMs();
  }

  public long endMs() {
    return legs[legs.length - 1].startMs();
  }

  @Override
  public Motion legAt(long timeMs) {
    if (timeMs < startMs()) {
      return legs[0].stoppedAt(startMs());
    }
    int leg = legs.length - 1;
    while (legs[leg].startMs() > timeMs) {
      leg--;
    }
    return legs[leg];
  }

  @Override
  public long legEndMs(long timeMs) {
    for (Motion leg : legs) {
      if (leg.startMs() > timeMs) {
        return leg.startMs();
      }
    }
    return Long.MAX_VALUE;
  }

  @Override
  public double speedMPerS() {
    return wire.getSpeedMmPerS() / 1000.0;
  }

  private Point point(int index) {
    return new Point(
        wire.getPointsMm(3 * index) / 1000.0,
        wire.getPointsMm(3 * index + 1) / 1000.0,
        wire.getPointsMm(3 * index + 2) / 1000.0);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Route route && wire.equals(route.wire);
  }

  @Override
  public int hashCode() {
    return wire.hashCode();
  }

  @Override
  public String toString() {
    return Arrays.toString(legs);
  }
}
