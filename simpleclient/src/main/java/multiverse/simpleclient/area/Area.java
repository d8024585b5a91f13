package multiverse.simpleclient.area;

import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import multiverse.geometry.Point;
import multiverse.protocol.WorldMap;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.prep.PreparedGeometry;
import org.locationtech.jts.geom.prep.PreparedGeometryFactory;
import org.locationtech.jts.geom.util.GeometryFixer;

/**
 * A part of the ground, in metres, perhaps with obstacles on it. Bad shapes throw
 * IllegalArgumentException.
 */
public final class Area {
  private static final GeometryFactory SHAPES = new GeometryFactory();
  private static final int MAX_DRAWS = 10_000;
  private static final double CLEARANCE_M = 0.5;

  private final PreparedGeometry ground;
  private final @Nullable PreparedGeometry obstacles;

  private Area(PreparedGeometry ground, @Nullable PreparedGeometry obstacles) {
    this.ground = ground;
    this.obstacles = obstacles;
  }

  /** The corners are x and z in turn. */
  public static Area polygon(List<Double> corners) {
    return of(outline(corners));
  }

  public static Area square(Point centre, double sideM) {
    Envelope bounds = new Envelope(coordinate(centre));
    bounds.expandBy(sideM / 2);
    return of(SHAPES.toGeometry(bounds));
  }

  public static Area circle(Point centre, double radiusM) {
    return of(SHAPES.createPoint(coordinate(centre)).buffer(radiusM));
  }

  /** The same ground, less the map's buildings. */
  public Area avoiding(Atlas atlas) {
    return new Area(ground, atlas.footprints());
  }

  /** True for a point on the ground, even one in an obstacle. */
  public boolean contains(Point point) {
    return ground.covers(SHAPES.createPoint(coordinate(point)));
  }

  /** True if the straight way stays on the ground and meets no obstacle, or leads out of one. */
  public boolean allowsWalk(Point from, Point to) {
    Geometry way = SHAPES.createLineString(new Coordinate[] {coordinate(from), coordinate(to)});
    return ground.covers(way)
        && (obstacles == null || !obstacles.intersects(way) || (isBlocked(from) && !isBlocked(to)));
  }

  public Point randomPoint(RandomGenerator random, double y) {
    Envelope bounds = ground.getGeometry().getEnvelopeInternal();
    for (int draw = 0; draw < MAX_DRAWS; draw++) {
      Point point =
          new Point(
              random.nextDouble(bounds.getMinX(), bounds.getMaxX()),
              y,
              random.nextDouble(bounds.getMinY(), bounds.getMaxY()));
      if (contains(point) && !isBlocked(point)) {
        return point;
      }
    }
    throw new IllegalArgumentException("the area has next to no open ground");
  }

  /** Null if there are none. */
  static @Nullable PreparedGeometry footprints(List<WorldMap.Outline> structures) {
    List<Geometry> outlines =
        structures.stream().map(structure -> outline(structure.getCornersList())).toList();
    return outlines.isEmpty()
        ? null
        : PreparedGeometryFactory.prepare(SHAPES.buildGeometry(outlines).buffer(CLEARANCE_M, 1));
  }

  private boolean isBlocked(Point point) {
    return obstacles != null && obstacles.intersects(SHAPES.createPoint(coordinate(point)));
  }

  private static Area of(Geometry shape) {
    if (!(shape.getArea() > 0)) {
      throw new IllegalArgumentException("the area to walk in has no size");
    }
    return new Area(PreparedGeometryFactory.prepare(shape), null);
  }

  private static Geometry outline(List<Double> corners) {
    if (corners.size() < 6 || corners.size() % 2 != 0) {
      throw new IllegalArgumentException(
          "a polygon needs x and z of three or more corners, not " + corners.size() + " numbers");
    }
    Coordinate[] ring = new Coordinate[corners.size() / 2 + 1];
    Arrays.setAll(
        ring,
        i ->
            coordinate(
                new Point(
                        corners.get(2 * i % corners.size()),
                        0,
                        corners.get((2 * i + 1) % corners.size()))
                    .requireInWorld()));
    return GeometryFixer.fix(SHAPES.createPolygon(ring));
  }

  private static Coordinate coordinate(Point point) {
    return new Coordinate(point.x(), point.z());
  }
}
