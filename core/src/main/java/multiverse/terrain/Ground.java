package multiverse.terrain;

import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.Stream;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.FootprintChange;
import multiverse.protocol.WorldMap;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.LineSegment;

/**
 * What there is to walk on, and what is in the way: the terrain if there is one, and the
 * footprints. With terrain, the y of a motion is its height above the ground, and a <i>true</i> y
 * is that plus the ground's. Thread-safe.
 */
public final class Ground {
  public static final Ground NONE = new Ground(null, null, Footprints.NONE);

  /** The cause in the correction of a player who has walked into steep ground. */
  public static final String TOO_STEEP = "too steep";

  public static final double EYE_HEIGHT_M = 1.6;

  private static final double BACK_OFF_M = 0.05;

  // A way out is looked for in so many directions, and so far.
  private static final int HEADINGS = 32;
  private static final double MAX_WAY_OUT_M = 1000;

  private final @Nullable Terrain terrain;
  private final @Nullable SteepGround steep;
  private final Footprints footprints;
  private final Ground forFlying;

  private Ground(@Nullable Terrain terrain, @Nullable SteepGround steep, Footprints footprints) {
    this.terrain = terrain;
    this.steep = steep;
    this.footprints = footprints;
    forFlying = steep == null ? this : new Ground(terrain, null, footprints);
  }

  public static Ground of(@Nullable Terrain terrain, List<WorldMap.Outline> structures) {
    return terrain == null && structures.isEmpty()
        ? NONE
        : new Ground(
            terrain, terrain == null ? null : SteepGround.of(terrain), Footprints.of(structures));
  }

  /** The ground of a map, with these changes to its footprints. */
  public Ground with(Collection<FootprintChange> changes) {
    return changes.isEmpty() ? this : new Ground(terrain, steep, footprints.with(changes));
  }

  /** The same, except that no slope blocks. */
  public Ground forFlying() {
    return forFlying;
  }

  public @Nullable Terrain terrain() {
    return terrain;
  }

  public boolean hasTerrain() {
    return terrain != null;
  }

  public Footprints footprints() {
    return footprints;
  }

  /** Zero without terrain. */
  public double heightAt(Point place) {
    return terrain == null ? 0 : terrain.heightAt(place.x(), place.z());
  }

  /** Gives a motion's position its true y. */
  public Point toTrue(Point position) {
    return terrain == null
        ? position
        : position.withY(heightAt(position) + Math.max(0, position.y()));
  }

  /** Gives a place with a true y the y of a motion. What is below the ground is put on it. */
  public Point fromTrue(Point place) {
    return terrain == null ? place : place.withY(Math.max(0, place.y() - heightAt(place)));
  }

  /** The position of a walker who stands there. Without terrain, any height will do. */
  public Point landed(Point place) {
    return terrain == null ? place : place.withY(0);
  }

  public Motion landed(Motion motion) {
    return terrain == null ? motion : motion.withVertical(0, 0);
  }

  /** True if someone at one place can see the head of someone at the other. Each y is true. */
  public boolean hasLineOfSight(Point a, Point b) {
    Point from = eyeAt(a);
    Point to = eyeAt(b);
    return !footprints.hide(from, to, this::heightAt)
        && (terrain == null || !terrain.hides(from, to));
  }

  /** False if a straight motion, however far it goes, stays well clear of the bounds. */
  public static boolean mayPass(Motion motion, Envelope bounds) {
    LineSegment line =
        new LineSegment(Area.coordinate(motion.position()), Area.coordinate(after(motion, 1000)));
    return !Footprints.isBesideLine(bounds, line, Footprint.REACH_M);
  }

  /** True if nothing anywhere stops a walker. */
  public boolean isEmpty() {
    return steep == null && footprints.isEmpty();
  }

  /** The fraction of a way after which it enters a footprint or steep ground. Leaving is free. */
  public OptionalDouble contact(Point from, Point to) {
    OptionalDouble wall = footprints.contact(from, to);
    double slope = steep == null ? Double.POSITIVE_INFINITY : steep.contact(from, to);
    return slope < wall.orElse(Double.POSITIVE_INFINITY) ? OptionalDouble.of(slope) : wall;
  }

  /** The last millisecond before a motion enters either. Empty if it never does. */
  public OptionalLong contactMs(Motion motion) {
    double speedMPerS = motion.groundSpeedMPerS();
    if (isEmpty() || speedMPerS == 0) {
      return OptionalLong.empty();
    }
    Point from = motion.position();
    // The steep ground at a terrain's edge goes on to the end of the world.
    double worldMs = 1000 * 3 * Point.WORLD_EDGE_M / speedMPerS;
    double firstMs =
        steep == null
            ? Double.POSITIVE_INFINITY
            : worldMs * steep.contact(from, after(motion, worldMs));
    double spanMs = Math.min(firstMs, 1000 * footprints.reachFrom(from) / speedMPerS) + 1;
    OptionalDouble wall = footprints.contact(from, after(motion, spanMs));
    if (wall.isPresent()) {
      firstMs = Math.min(firstMs, spanMs * wall.getAsDouble());
    }
    return Double.isFinite(firstMs)
        ? OptionalLong.of(motion.startMs() + (long) firstMs)
        : OptionalLong.empty();
  }

  /** The cause in the correction of a player whom something stops on that way. */
  public String causeOfContact(Point from, Point to) {
    return steep != null && steep.contact(from, to) < footprints.contact(from, to).orElse(2)
        ? TOO_STEEP
        : Footprints.BLOCKED;
  }

  /**
   * Where a motion stands if it is stopped at that time: never before its start, nor beyond a wall,
   * steep ground or the edge of the world. The result starts when the motion got there.
   */
  public Motion stop(Motion motion, long timeMs) {
    long startMs = motion.startMs();
    long stopMs = Math.max(startMs, Math.min(timeMs, motion.lastInWorldMs()));
    if (isEmpty() || !motion.isMoving()) {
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

  /** True for a point that is clear of every footprint and of steep ground. */
  public boolean isOpen(Point point) {
    return (steep == null || steep.isOpen(point)) && footprints.isOpen(point);
  }

  /** True for a straight way that is clear of both. */
  public boolean isOpen(Point from, Point to) {
    return (steep == null || steep.isOpen(from, to)) && footprints.isOpen(from, to);
  }

  public Point nearestOpen(Point point) {
    Point outside = footprints.nearestOpen(point);
    return steep == null || steep.isOpen(outside)
        ? outside
        : steep.nearestOpen(point, footprints::isOpen);
  }

  /**
   * An open point nearby to which a walker can go straight from there, or the point itself if it is
   * shut in. The nearest may lie beyond a wall, such as for someone in a barricade.
   */
  public Point wayOut(Point from) {
    Point nearest = nearestOpen(from);
    if (nearest.equals(from) || contact(from, nearest).isEmpty()) {
      return nearest;
    }
    BitSet blocked = new BitSet();
    for (double awayM = Footprints.CLEARANCE_M / 2; awayM < MAX_WAY_OUT_M; awayM *= 1.25) {
      for (int i = blocked.nextClearBit(0); i < HEADINGS; i = blocked.nextClearBit(i + 1)) {
        Point to = from.ahead(2 * Math.PI * i / HEADINGS, awayM);
        if (!to.isInWorld() || contact(from, to).isPresent()) {
          blocked.set(i);
        } else if (isOpen(to)) {
          return to;
        }
      }
    }
    // The map itself must hold nobody for ever.
    return footprints.isUnderAdded(from) ? from : nearest;
  }

  /**
   * A way, as its points from {@code from} to the open point nearest {@code to}. With terrain it
   * lies on the ground. Empty if there is none that a bounded search finds.
   */
  public List<Point> plan(Point from, Point to) {
    Point first = landed(from);
    Point goal = landed(to);
    if (steep == null && footprints.isOpen(first)) {
      return footprints.plan(first, goal);
    }
    Point start = wayOut(first);
    Point end = nearestOpen(goal);
    List<Point> way = isOpen(start) && isOpen(end) ? footprints.plan(start, end) : List.of();
    for (int i = 1; steep != null && i < way.size(); i++) {
      if (!steep.isOpen(way.get(i - 1), way.get(i))) {
        way = LatticeSearch.find(this, steep, start, end);
        break;
      }
    }
    return way.isEmpty() || start.equals(first)
        ? way
        : Stream.concat(Stream.of(first), way.stream()).toList();
  }

  private Point eyeAt(Point place) {
    double feetM = terrain == null ? place.y() : Math.max(place.y(), heightAt(place));
    return place.withY(feetM + EYE_HEIGHT_M);
  }

  private static Point after(Motion motion, double spanMs) {
    Point from = motion.position();
    return new Point(
        from.x() + motion.vxMmPerS() * spanMs / 1e6,
        from.y(),
        from.z() + motion.vzMmPerS() * spanMs / 1e6);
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
}
