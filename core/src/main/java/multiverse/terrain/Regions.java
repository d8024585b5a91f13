package multiverse.terrain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import multiverse.geometry.Point;
import org.locationtech.jts.algorithm.LineIntersector;
import org.locationtech.jts.algorithm.RobustLineIntersector;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.LineSegment;
import org.locationtech.jts.index.strtree.STRtree;

/** Named areas, which may overlap, and which of them a straight way leads through. Thread-safe. */
public final class Regions {
  /** A part of a way that begins after that fraction of it, and lies in those regions, by name. */
  public record Stretch(double fraction, List<String> inside) {}

  private record Region(String name, Area area, List<Coordinate[]> rings) {}

  /** The common edge of two neighbours is met twice, at places that differ by rounding. */
  private static final double SAME_PLACE_M = 1e-6;

  private static final List<Stretch> OPEN_GROUND = List.of(new Stretch(0, List.of()));

  private final STRtree index = new STRtree();

  public Regions(Map<String, Area> byName) {
    byName.forEach(
        (name, area) ->
            index.insert(
                area.shape().getEnvelopeInternal(),
                new Region(name, area, Edges.rings(area.shape()))));
    index.build();
  }

  /** The stretches in order. There is at least one, also for a way of no length. */
  public List<Stretch> along(Point from, Point to) {
    LineSegment way = new LineSegment(Area.coordinate(from), Area.coordinate(to));
    List<?> near = index.query(new Envelope(way.p0, way.p1));
    if (near.isEmpty()) {
      return OPEN_GROUND;
    }
    List<Stretch> stretches = new ArrayList<>();
    double start = 0;
    for (double end : meetings(way, near)) {
      if (Math.min(end - start, 1 - end) * way.getLength() > SAME_PLACE_M) {
        stretches.add(new Stretch(start, around(way.pointAlong((start + end) / 2))));
        start = end;
      }
    }
    stretches.add(new Stretch(start, around(way.pointAlong((start + 1) / 2))));
    return stretches;
  }

  /** The fractions of the way after which it meets an outline. */
  private static SortedSet<Double> meetings(LineSegment way, List<?> regions) {
    TreeSet<Double> fractions = new TreeSet<>();
    if (way.getLength() > 0) {
      LineIntersector lines = new RobustLineIntersector();
      for (Object region : regions) {
        for (Coordinate[] ring : ((Region) region).rings) {
          for (int corner = 1; corner < ring.length; corner++) {
            lines.computeIntersection(way.p0, way.p1, ring[corner - 1], ring[corner]);
            for (int i = 0; i < lines.getIntersectionNum(); i++) {
              fractions.add(way.segmentFraction(lines.getIntersection(i)));
            }
          }
        }
      }
    }
    return fractions;
  }

  private List<String> around(Coordinate place) {
    List<String> names = new ArrayList<>(1);
    for (Object near : index.query(new Envelope(place))) {
      Region region = (Region) near;
      if (region.area.contains(Area.point(place, 0))) {
        names.add(region.name);
      }
    }
    names.sort(null);
    return names;
  }
}
