package multiverse.terrain;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.algorithm.Orientation;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.LineSegment;
import org.locationtech.jts.geom.LineString;
import org.locationtech.jts.geom.util.LinearComponentExtracter;
import org.locationtech.jts.index.strtree.STRtree;

/** The outlines of some solids. An edge stops only what goes in, so that nobody can be trapped. */
final class Edges {
  /** A way enters the solid with that index after this fraction of its length. */
  record Entry(int solid, double fraction) {}

  /** The solid lies to its right. */
  private record Edge(int solid, Coordinate start, Coordinate end) {
    boolean isEnteredBy(Coordinate from, Coordinate to) {
      return Orientation.index(start, end, from) > Orientation.index(start, end, to)
          && Orientation.index(from, to, start) * Orientation.index(from, to, end) <= 0;
    }

    double distanceTimesLength(Coordinate point) {
      return Math.abs(
          (end.x - start.x) * (point.y - start.y) - (end.y - start.y) * (point.x - start.x));
    }
  }

  private static final double FIRST_PIECE_M = 32;
  private static final double PIECE_GROWTH = 1.25;

  private final STRtree index = new STRtree();
  private final Envelope extent = new Envelope();

  Edges(List<Geometry> solids) {
    for (int solid = 0; solid < solids.size(); solid++) {
      extent.expandToInclude(solids.get(solid).getEnvelopeInternal());
      for (Coordinate[] ring : rings(solids.get(solid))) {
        for (int i = 1; i < ring.length; i++) {
          index.insert(new Envelope(ring[i - 1], ring[i]), new Edge(solid, ring[i - 1], ring[i]));
        }
      }
    }
    index.build();
  }

  /** Closed rings, each with the solid to its right. */
  static List<Coordinate[]> rings(Geometry solid) {
    List<Coordinate[]> rings = new ArrayList<>();
    for (Object ring : LinearComponentExtracter.getLines(solid.norm())) {
      rings.add(((LineString) ring).getCoordinates());
    }
    return rings;
  }

  /** No edge is further than this from the point. */
  double reachFrom(Coordinate point) {
    return extent.isNull() ? 0 : point.distance(extent.centre()) + extent.getDiameter() / 2;
  }

  /** A long way is searched piece by piece, since most that are blocked are blocked early. */
  @Nullable Entry firstEntry(Coordinate from, Coordinate to) {
    if (!extent.intersects(from, to)) {
      return null;
    }
    LineSegment way = new LineSegment(from, to);
    double piece = FIRST_PIECE_M / way.getLength();
    Entry first = null;
    for (double searched = 0;
        searched < 1 && (first == null || first.fraction > searched);
        piece *= PIECE_GROWTH) {
      Envelope bounds = new Envelope(way.pointAlong(searched));
      searched = Math.min(1, searched + piece);
      bounds.expandToInclude(searched == 1 ? to : way.pointAlong(searched));
      for (Object near : index.query(bounds)) {
        Edge edge = (Edge) near;
        if (edge.isEnteredBy(from, to)) {
          double before = edge.distanceTimesLength(from);
          double fraction = before == 0 ? 0 : before / (before + edge.distanceTimesLength(to));
          if (first == null || fraction < first.fraction) {
            first = new Entry(edge.solid, fraction);
          }
        }
      }
    }
    return first;
  }
}
