package multiverse.terrain;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.locationtech.jts.algorithm.Distance;
import org.locationtech.jts.algorithm.Orientation;
import org.locationtech.jts.algorithm.RayCrossingCounter;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.LineSegment;
import org.locationtech.jts.geom.LineString;
import org.locationtech.jts.geom.util.LinearComponentExtracter;

/** The outline of a solid. An edge stops only what goes in, so that nobody can be trapped. */
final class Edges {
  /** Closed, and each with the solid to its right. */
  private final List<Coordinate[]> rings;

  Edges(Geometry solid) {
    rings = rings(solid);
  }

  /** Closed rings, each with the solid to its right. */
  static List<Coordinate[]> rings(Geometry solid) {
    List<Coordinate[]> rings = new ArrayList<>();
    for (Object ring : LinearComponentExtracter.getLines(solid.norm())) {
      rings.add(((LineString) ring).getCoordinates());
    }
    return rings;
  }

  /** The fraction of the way after which it first enters at a place that counts, or infinity. */
  double firstEntry(LineSegment way, Predicate<Coordinate> counts) {
    double first = Double.POSITIVE_INFINITY;
    for (Coordinate[] ring : rings) {
      for (int i = 1; i < ring.length; i++) {
        if (enters(way, ring[i - 1], ring[i])) {
          double fraction = fractionTo(way, ring[i - 1], ring[i]);
          if (fraction < first && counts.test(way.pointAlong(fraction))) {
            first = fraction;
          }
        }
      }
    }
    return first;
  }

  /** The fractions after which the way goes in or out, except by an edge so near to its ends. */
  List<Double> crossings(LineSegment way, double sparedM) {
    LineSegment back = new LineSegment(way.p1, way.p0);
    List<Double> fractions = new ArrayList<>(2);
    for (Coordinate[] ring : rings) {
      for (int i = 1; i < ring.length; i++) {
        Coordinate start = ring[i - 1];
        Coordinate end = ring[i];
        if ((enters(way, start, end) || enters(back, start, end))
            && Distance.pointToSegment(way.p0, start, end) > sparedM
            && Distance.pointToSegment(way.p1, start, end) > sparedM) {
          fractions.add(fractionTo(way, start, end));
        }
      }
    }
    return fractions;
  }

  /** True for a point that is inside or on the outline. */
  boolean covers(Coordinate point) {
    RayCrossingCounter counter = new RayCrossingCounter(point);
    for (Coordinate[] ring : rings) {
      for (int i = 1; i < ring.length; i++) {
        counter.countSegment(ring[i - 1], ring[i]);
      }
    }
    return counter.isPointInPolygon();
  }

  boolean hasEdgeWithin(Coordinate point, double distanceM) {
    for (Coordinate[] ring : rings) {
      if (ring.length > 0 && Distance.pointToSegmentString(point, ring) <= distanceM) {
        return true;
      }
    }
    return false;
  }

  private static boolean enters(LineSegment way, Coordinate start, Coordinate end) {
    return Orientation.index(start, end, way.p0) > Orientation.index(start, end, way.p1)
        && Orientation.index(way.p0, way.p1, start) * Orientation.index(way.p0, way.p1, end) <= 0;
  }

  private static double fractionTo(LineSegment way, Coordinate start, Coordinate end) {
    double before = distanceTimesLength(way.p0, start, end);
    return before == 0 ? 0 : before / (before + distanceTimesLength(way.p1, start, end));
  }

  private static double distanceTimesLength(Coordinate point, Coordinate start, Coordinate end) {
    return Math.abs(
        (end.x - start.x) * (point.y - start.y) - (end.y - start.y) * (point.x - start.x));
  }
}
