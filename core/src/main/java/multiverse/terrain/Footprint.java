package multiverse.terrain;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.protocol.WorldMap;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.algorithm.Orientation;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.LineSegment;
import org.locationtech.jts.operation.buffer.BufferOp;
import org.locationtech.jts.operation.buffer.BufferParameters;
import org.locationtech.jts.operation.overlayng.OverlayNG;
import org.locationtech.jts.operation.overlayng.OverlayNGRobust;

/**
 * One footprint. Its shapes are worked out when something first comes near it, so that a large map
 * loads quickly and a change touches only its neighbours. Thread-safe.
 */
final class Footprint {
  /** A client may stop or slide right on an outline, though its positions are rounded. */
  static final double GIVE_M = 0.02;

  /** Footprints that are no further apart than this are joined. */
  static final double SEAM_M = 3 * GIVE_M;

  /** Ways run this far outside an obstacle, so that rounding never puts them inside. */
  private static final double SLACK_M = 0.02;

  /** Beyond this a sharp corner is cut off, instead of growing a long spike. */
  private static final double MITRE_LIMIT = 2;

  /** None of its shapes reaches further than this from its outline, even at a cut corner. */
  static final double REACH_M = (MITRE_LIMIT + 1) * (Footprints.CLEARANCE_M + SLACK_M);

  private static final double TOUCH_M = 0.001;
  private static final double PROBE_M = 0.01;

  /** A place where a shortest way may turn. */
  record Corner(Coordinate before, Coordinate at, Coordinate after) {
    /** True if a line from there grazes the obstacle here, instead of pointing into it. */
    boolean isGrazedFrom(Coordinate there) {
      return Orientation.index(there, at, before) * Orientation.index(there, at, after) >= 0;
    }
  }

  /**
   * The corners that no neighbour swallows, and the neighbours that leave no gap to walk through.
   */
  record Surroundings(List<Corner> corners, List<Footprint> adjoining) {}

  private record Shape(Geometry geometry, Edges edges) {}

  /** The skirt is what ways run along, and the core what they must stay out of. */
  private record Obstacle(Shape skirt, Edges core) {}

  /**
   * What stops someone who is inside a neighbour. The outer edges keep them off the seam, where
   * they would be inside neither, and the inner ones stop whoever is on the seam already.
   */
  private record Alone(Geometry outerShape, Edges outer, Edges inner) {}

  /** A result that holds for as long as the neighbours stay the same. */
  private record Among<T>(List<Footprint> neighbours, T value) {}

  final WorldMap.Outline outline;
  final Envelope bounds;

  /** False for that of an object which has been spawned or moved. */
  final boolean declared;

  private volatile @Nullable Shape shape;
  private volatile @Nullable Alone alone;
  private volatile @Nullable Obstacle obstacle;
  private volatile @Nullable Among<Edges> wall;
  private volatile @Nullable Among<Edges> declaredWall;
  private volatile @Nullable Among<Edges> partsWithSide;
  private volatile @Nullable Among<Surroundings> surroundings;

  Footprint(WorldMap.Outline outline, boolean declared) {
    this.outline = outline;
    this.declared = declared;
    bounds = Footprints.boundsOf(outline);
  }

  static Geometry grown(Geometry shape, double byM) {
    return BufferOp.bufferOp(
        shape,
        byM,
        new BufferParameters(
            1, BufferParameters.CAP_FLAT, BufferParameters.JOIN_MITRE, MITRE_LIMIT));
  }

  /**
   * The fraction of a way after which a player is stopped here, or infinity. The give is taken off
   * the union with the neighbours, so that walls which meet leave no slit.
   *
   * @param mayCross asked if the way starts inside that union: whether it may lead from one
   *     footprint into the next
   */
  double wallEntry(LineSegment way, List<Footprint> neighbours, BooleanSupplier mayCross) {
    Among<Edges> joined = joinedWith(neighbours, wall);
    wall = joined;
    // Elsewhere the union lacks the neighbours' own neighbours.
    Predicate<Coordinate> isOwn = place -> touches(edges(), place);
    double entry = joined.value.firstEntry(way, isOwn);
    if (neighbours.isEmpty() || !joined.value.covers(way.p0) || mayCross.getAsBoolean()) {
      return entry;
    }
    if (declared) {
      Among<Edges> ofMap = joinedWith(declaredOf(neighbours), declaredWall);
      declaredWall = ofMap;
      entry = Math.min(entry, ofMap.value.firstEntry(way, isOwn));
    }
    Alone own = alone();
    return Math.min(
        entry,
        Math.min(own.outer.firstEntry(way, place -> true), own.inner.firstEntry(way, isOwn)));
  }

  /** True for a place that is inside, or on the seam with a neighbour. */
  boolean holds(Coordinate place) {
    return edges().covers(place) || edges().hasEdgeWithin(place, SEAM_M);
  }

  /** True if the map's other footprints cut a place in this one off from all of its sides. */
  boolean isWalledIn(Coordinate place, List<Footprint> neighbours) {
    if (!declared) {
      return false;
    }
    List<Footprint> walls =
        neighbours.stream().filter(other -> other.declared && !other.holds(place)).toList();
    Among<Edges> known = partsWithSide;
    if (known == null || !known.neighbours.equals(walls)) {
      Geometry rest = shape().geometry;
      for (Footprint other : walls) {
        rest = OverlayNGRobust.overlay(rest, other.alone().outerShape, OverlayNG.DIFFERENCE);
      }
      Geometry sides = shape().geometry.getBoundary();
      List<Geometry> parts =
          IntStream.range(0, rest.getNumGeometries())
              .mapToObj(rest::getGeometryN)
              .filter(part -> !part.isEmpty() && part.isWithinDistance(sides, TOUCH_M))
              .toList();
      known = new Among<>(walls, new Edges(Area.SHAPES.buildGeometry(parts)));
      partsWithSide = known;
    }
    return !known.value.covers(place) && !known.value.hasEdgeWithin(place, SEAM_M);
  }

  Edges edges() {
    return shape().edges;
  }

  /** The footprint with a walker's clearance round it. */
  Edges core() {
    return obstacle().core;
  }

  /** A little more than {@link #core}. */
  Geometry skirt() {
    return obstacle().skirt.geometry;
  }

  Surroundings surroundings(List<Footprint> neighbours) {
    Among<Surroundings> known = surroundings;
    if (known == null || !known.neighbours.equals(neighbours)) {
      List<Footprint> adjoining =
          neighbours.stream().filter(other -> other.skirt().intersects(skirt())).toList();
      List<Corner> corners = convexCorners(skirt());
      corners.removeIf(corner -> adjoining.stream().anyMatch(other -> other.swallows(corner)));
      known = new Among<>(neighbours, new Surroundings(List.copyOf(corners), adjoining));
      surroundings = known;
    }
    return known.value;
  }

  /** True if this skirt covers another's corner, or carries one of its sides on. */
  private boolean swallows(Corner corner) {
    return Stream.of(corner.before, corner.after)
        .map(end -> new LineSegment(corner.at, end))
        .map(side -> side.pointAlong(-PROBE_M / side.getLength()))
        .anyMatch(beyond -> touches(obstacle().skirt.edges, beyond));
  }

  private static boolean touches(Edges edges, Coordinate point) {
    return edges.covers(point) || edges.hasEdgeWithin(point, TOUCH_M);
  }

  private static List<Footprint> declaredOf(List<Footprint> footprints) {
    return footprints.stream().filter(footprint -> footprint.declared).toList();
  }

  private Among<Edges> joinedWith(List<Footprint> neighbours, @Nullable Among<Edges> known) {
    if (known != null && known.neighbours.equals(neighbours)) {
      return known;
    }
    List<Geometry> joined = new ArrayList<>(List.of(shape().geometry));
    for (Footprint other : neighbours) {
      if (other.shape().geometry.isWithinDistance(shape().geometry, SEAM_M)) {
        joined.add(other.shape().geometry);
      }
    }
    Geometry union = joined.size() == 1 ? joined.get(0) : OverlayNGRobust.union(joined);
    return new Among<>(neighbours, new Edges(grown(union, -GIVE_M)));
  }

  private Alone alone() {
    Alone known = alone;
    if (known == null) {
      Geometry outer = grown(shape().geometry, 2 * GIVE_M);
      known = new Alone(outer, new Edges(outer), new Edges(grown(shape().geometry, -GIVE_M)));
      alone = known;
    }
    return known;
  }

  private Shape shape() {
    Shape known = shape;
    if (known == null) {
      Geometry geometry = Area.polygon(outline.getCornersList()).shape();
      known = new Shape(geometry, new Edges(geometry));
      shape = known;
    }
    return known;
  }

  private Obstacle obstacle() {
    Obstacle known = obstacle;
    if (known == null) {
      Geometry skirt = grown(shape().geometry, Footprints.CLEARANCE_M + SLACK_M);
      known = new Obstacle(new Shape(skirt, new Edges(skirt)), new Edges(grown(skirt, -SLACK_M)));
      obstacle = known;
    }
    return known;
  }

  private static List<Corner> convexCorners(Geometry solid) {
    List<Corner> convex = new ArrayList<>();
    for (Coordinate[] ring : Edges.rings(solid)) {
      for (int i = 1; i < ring.length; i++) {
        Coordinate after = ring[i == ring.length - 1 ? 1 : i + 1];
        if (Orientation.index(ring[i - 1], ring[i], after) == Orientation.CLOCKWISE) {
          convex.add(new Corner(ring[i - 1], ring[i], after));
        }
      }
    }
    return convex;
  }
}
