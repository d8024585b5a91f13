package multiverse.terrain;

import java.util.ArrayList;
import java.util.List;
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
import org.locationtech.jts.operation.overlayng.OverlayNGRobust;

/**
 * One footprint. Its shapes are worked out when something first comes near it, so that a large map
 * loads quickly and a change touches only its neighbours. Thread-safe.
 */
final class Footprint {
  /** A client may stop or slide right on an outline, though its positions are rounded. */
  static final double GIVE_M = 0.02;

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

  /** A result that holds for as long as the neighbours stay the same. */
  private record Among<T>(List<Footprint> neighbours, T value) {}

  final WorldMap.Outline outline;
  final Envelope bounds;
  private volatile @Nullable Shape shape;
  private volatile @Nullable Obstacle obstacle;
  private volatile @Nullable Among<Edges> wall;
  private volatile @Nullable Among<Surroundings> surroundings;

  Footprint(WorldMap.Outline outline) {
    this.outline = outline;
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
   */
  double wallEntry(LineSegment way, List<Footprint> neighbours) {
    Among<Edges> known = wall;
    if (known == null || !known.neighbours.equals(neighbours)) {
      List<Geometry> joined = new ArrayList<>(List.of(shape().geometry));
      for (Footprint other : neighbours) {
        if (other.shape().geometry.isWithinDistance(shape().geometry, 3 * GIVE_M)) {
          joined.add(other.shape().geometry);
        }
      }
      Geometry union = joined.size() == 1 ? joined.get(0) : OverlayNGRobust.union(joined);
      known = new Among<>(neighbours, new Edges(grown(union, -GIVE_M)));
      wall = known;
    }
    // Elsewhere the union lacks the neighbours' own neighbours.
    return known.value.firstEntry(way, place -> touches(edges(), place));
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
