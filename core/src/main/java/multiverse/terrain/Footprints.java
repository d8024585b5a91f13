package multiverse.terrain;

import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.Stream;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.WorldMap;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.operation.buffer.BufferOp;
import org.locationtech.jts.operation.buffer.BufferParameters;
import org.locationtech.jts.operation.overlayng.OverlayNGRobust;

/** The ground that nobody may walk through, and the ways round it. Thread-safe. */
public final class Footprints {
  public static final Footprints NONE = new Footprints(List.of());

  /** The cause in the correction of a player who has walked into one. */
  public static final String BLOCKED = "blocked by a footprint";

  /** Planned ways keep this far from every footprint. */
  public static final double CLEARANCE_M = 0.5;

  /** A client may stop or slide right on an outline, though its positions are rounded. */
  private static final double GIVE_M = 0.02;

  private static final double BACK_OFF_M = 0.05;

  /** Beyond this a sharp corner is cut off, instead of growing a long spike. */
  private static final double MITRE_LIMIT = 2;

  private final @Nullable Edges walls;
  private final @Nullable Obstacles obstacles;

  private Footprints(List<Geometry> shapes) {
    Geometry all = shapes.isEmpty() ? null : OverlayNGRobust.union(shapes);
    walls = all == null ? null : new Edges(List.of(grown(all, -GIVE_M)));
    obstacles = all == null ? null : new Obstacles(all, CLEARANCE_M);
  }

  public static Footprints of(List<WorldMap.Outline> structures) {
    return structures.isEmpty()
        ? NONE
        : new Footprints(
            structures.stream()
                .map(structure -> Area.polygon(structure.getCornersList()).shape())
                .toList());
  }

  /** False for a footprint that is too thin to stop anyone. */
  public static boolean isSolid(Area footprint) {
    return !grown(footprint.shape(), -GIVE_M).isEmpty();
  }

  public boolean isEmpty() {
    return walls == null;
  }

  /** The fraction of a straight way after which it enters a footprint. Leaving one is free. */
  public OptionalDouble contact(Point from, Point to) {
    Edges.Entry entry =
        walls == null ? null : walls.firstEntry(Area.coordinate(from), Area.coordinate(to));
    return entry == null ? OptionalDouble.empty() : OptionalDouble.of(entry.fraction());
  }

  /** The last millisecond before a motion enters a footprint. Empty if it never does. */
  public OptionalLong contactMs(Motion motion) {
    double speedMPerS = Point.ORIGIN.groundDistanceTo(motion.velocity());
    if (walls == null || speedMPerS == 0) {
      return OptionalLong.empty();
    }
    Point from = motion.position();
    long spanMs = (long) (1000 * walls.reachFrom(Area.coordinate(from)) / speedMPerS) + 1;
    OptionalDouble fraction = contact(from, motion.positionAt(motion.startMs() + spanMs));
    return fraction.isEmpty()
        ? OptionalLong.empty()
        : OptionalLong.of(motion.startMs() + (long) (fraction.getAsDouble() * spanMs));
  }

  /**
   * Where a motion stands if it is stopped at that time: never before its start, nor beyond a wall
   * or the edge of the world. The result starts when the motion got there.
   */
  public Motion stop(Motion motion, long timeMs) {
    long startMs = motion.startMs();
    long stopMs = Math.max(startMs, Math.min(timeMs, motion.lastInWorldMs()));
    if (walls == null || !motion.isMoving()) {
      return motion.stoppedAt(stopMs);
    }
    OptionalDouble wall = contact(motion.position(), motion.positionAt(stopMs));
    if (wall.isPresent()) {
      long backMs = 1 + (long) (1000 * BACK_OFF_M / motion.speedMPerS());
      stopMs = startMs + (long) (wall.getAsDouble() * (double) (stopMs - startMs)) - backMs;
    }
    for (long backMs = 0; stopMs - backMs > startMs; backMs = 2 * backMs + 1) {
      Motion stop = roundedOutside(motion, motion.stoppedAt(stopMs - backMs));
      if (stop != null) {
        return stop;
      }
    }
    return motion.stoppedAt(startMs);
  }

  /** A stop is rounded down to millimetres, which beside a wall may be the wrong way. */
  private @Nullable Motion roundedOutside(Motion motion, Motion stop) {
    for (int corner = 0; corner < 4; corner++) {
      Motion rounded =
          new Motion(
              stop.xMm() + corner % 2,
              stop.yMm(),
              stop.zMm() + corner / 2,
              0,
              0,
              0,
              stop.facing(),
              stop.startMs());
      if (rounded.position().isInWorld()
          && contact(motion.position(), rounded.position()).isEmpty()) {
        return rounded;
      }
    }
    return null;
  }

  /** True for a point that is clear of every footprint. */
  public boolean isOpen(Point point) {
    return obstacles == null || !obstacles.covers(Area.coordinate(point));
  }

  /** True for a straight way that is clear of every footprint. */
  public boolean isOpen(Point from, Point to) {
    return obstacles == null
        || (isOpen(from)
            && obstacles.firstEntry(Area.coordinate(from), Area.coordinate(to)) == null);
  }

  public Point nearestOpen(Point point) {
    return obstacles == null || isOpen(point)
        ? point
        : Area.point(obstacles.nearestOutside(Area.coordinate(point)), point.y());
  }

  /**
   * A way, as its points from {@code from} to the open point nearest {@code to}. It is the shortest
   * unless dozens of footprints lie between. Empty if there is none that a bounded search finds.
   */
  public List<Point> plan(Point from, Point to) {
    if (obstacles == null || isOpen(from, to)) {
      return List.of(from, to);
    }
    Point start = nearestOpen(from);
    Point end = nearestOpen(to);
    List<Point> way = new WaySearch(obstacles, start, end).run();
    return way.isEmpty() || start.equals(from)
        ? way
        : Stream.concat(Stream.of(from), way.stream()).toList();
  }

  static Geometry grown(Geometry shape, double byM) {
    return BufferOp.bufferOp(
        shape,
        byM,
        new BufferParameters(
            1, BufferParameters.CAP_FLAT, BufferParameters.JOIN_MITRE, MITRE_LIMIT));
  }
}
