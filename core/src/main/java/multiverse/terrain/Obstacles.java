package multiverse.terrain;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.algorithm.Orientation;
import org.locationtech.jts.algorithm.locate.IndexedPointInAreaLocator;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.Location;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.geom.util.PolygonExtracter;
import org.locationtech.jts.index.strtree.STRtree;
import org.locationtech.jts.operation.distance.IndexedFacetDistance;

/** Footprints grown by a walker's clearance, and merged where that closes the gap between them. */
final class Obstacles {
  /** Ways run this far outside an obstacle, so that rounding never puts them inside. */
  private static final double SLACK_M = 0.02;

  /** A place where a shortest way may turn. */
  record Corner(Coordinate before, Coordinate at, Coordinate after) {
    /** True if a line from there grazes the obstacle here, instead of pointing into it. */
    boolean isGrazedFrom(Coordinate there) {
      return Orientation.index(there, at, before) * Orientation.index(there, at, after) >= 0;
    }
  }

  /** An obstacle, or open ground that one encloses. */
  private record Patch(IndexedPointInAreaLocator locator, double squareM) {}

  private final List<List<Corner>> corners = new ArrayList<>();
  private final STRtree solids = new STRtree();
  private final STRtree yards = new STRtree();
  private final Edges edges;
  private final IndexedFacetDistance outside;

  Obstacles(Geometry footprints, double clearanceM) {
    Geometry skirts = Footprints.grown(footprints, clearanceM + SLACK_M);
    List<Geometry> shapes = new ArrayList<>();
    for (int i = 0; i < skirts.getNumGeometries(); i++) {
      corners.add(convexCorners(skirts.getGeometryN(i)));
      shapes.add(Footprints.grown(skirts.getGeometryN(i), -SLACK_M));
      for (Object part : PolygonExtracter.getPolygons(shapes.get(i))) {
        Polygon solid = (Polygon) part;
        insert(solids, solid);
        for (int hole = 0; hole < solid.getNumInteriorRing(); hole++) {
          insert(yards, Area.SHAPES.createPolygon(solid.getInteriorRingN(hole)));
        }
      }
    }
    solids.build();
    yards.build();
    edges = new Edges(shapes);
    outside = new IndexedFacetDistance(skirts);
  }

  boolean covers(Coordinate point) {
    return smallestAround(solids, point) != null;
  }

  /** True if a wall runs all round one of two open points and not the other. */
  boolean separates(Coordinate a, Coordinate b) {
    return !Objects.equals(smallestAround(yards, a), smallestAround(yards, b));
  }

  Edges.@Nullable Entry firstEntry(Coordinate from, Coordinate to) {
    return edges.firstEntry(from, to);
  }

  List<Corner> cornersOf(int solid) {
    return corners.get(solid);
  }

  Coordinate nearestOutside(Coordinate point) {
    return outside.nearestPoints(Area.SHAPES.createPoint(point))[0];
  }

  private static void insert(STRtree patches, Polygon shape) {
    patches.insert(
        shape.getEnvelopeInternal(),
        new Patch(new IndexedPointInAreaLocator(shape), shape.getArea()));
  }

  private static @Nullable Patch smallestAround(STRtree patches, Coordinate point) {
    Patch smallest = null;
    for (Object near : patches.query(new Envelope(point))) {
      Patch patch = (Patch) near;
      if ((smallest == null || patch.squareM < smallest.squareM)
          && patch.locator.locate(point) != Location.EXTERIOR) {
        smallest = patch;
      }
    }
    return smallest;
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
