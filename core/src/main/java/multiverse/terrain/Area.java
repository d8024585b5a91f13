package multiverse.terrain;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import multiverse.geometry.Point;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.prep.PreparedGeometry;
import org.locationtech.jts.geom.prep.PreparedGeometryFactory;
import org.locationtech.jts.geom.util.GeometryFixer;

/** A part of the ground, in metres. Bad shapes throw IllegalArgumentException. Thread-safe. */
public final class Area {
  static final GeometryFactory SHAPES = new GeometryFactory();

  private static final int MAX_DRAWS = 10_000;

  private final PreparedGeometry ground;
  private final Envelope bounds;

  /** Rectangles are the common case, and need no geometry. */
  private final boolean fillsBounds;

  private Area(Geometry shape) {
    if (!(shape.getArea() > 0)) {
      throw new IllegalArgumentException("the area has no size");
    }
    ground = PreparedGeometryFactory.prepare(shape);
    bounds = shape.getEnvelopeInternal();
    fillsBounds = shape.isRectangle();
  }

  /** The corners are x and z in turn. An outline that crosses itself is taken as its loops. */
  public static Area polygon(List<Double> corners) {
    if (corners.size() < 6 || corners.size() % 2 != 0) {
      throw new IllegalArgumentException(
          "a polygon needs x and z of three or more corners, not " + corners.size() + " numbers");
    }
    Coordinate[] ring = new Coordinate[corners.size() / 2 + 1];
    Arrays.setAll(
        ring,
        i -> {
          int x = 2 * i % corners.size();
          return coordinate(new Point(corners.get(x), 0, corners.get(x + 1)).requireInWorld());
        });
    Geometry outline = SHAPES.createPolygon(ring);
    return new Area(outline.isValid() ? outline : GeometryFixer.fix(outline));
  }

  public static Area around(List<Point> corners) {
    return polygon(corners.stream().flatMap(corner -> Stream.of(corner.x(), corner.z())).toList());
  }

  public static Area square(Point centre, double sideM) {
    Envelope bounds = new Envelope(coordinate(centre));
    bounds.expandBy(sideM / 2);
    return new Area(SHAPES.toGeometry(bounds));
  }

  public static Area circle(Point centre, double radiusM) {
    return new Area(SHAPES.createPoint(coordinate(centre)).buffer(radiusM));
  }

  public boolean contains(Point point) {
    return bounds.covers(point.x(), point.z())
        && (fillsBounds || ground.covers(SHAPES.createPoint(coordinate(point))));
  }

  /** True if the straight way between them never leaves the area. */
  public boolean contains(Point from, Point to) {
    return fillsBounds
        ? contains(from) && contains(to)
        : ground.covers(
            SHAPES.createLineString(new Coordinate[] {coordinate(from), coordinate(to)}));
  }

  /** The centre of gravity, at that height. */
  public Point centre(double y) {
    return point(ground.getGeometry().getCentroid().getCoordinate(), y);
  }

  /** Empty if next to none of the area is allowed. */
  public Optional<Point> randomPoint(RandomGenerator random, double y, Predicate<Point> allowed) {
    for (int draw = 0; draw < MAX_DRAWS; draw++) {
      Point point =
          new Point(
              random.nextDouble(bounds.getMinX(), bounds.getMaxX()),
              y,
              random.nextDouble(bounds.getMinY(), bounds.getMaxY()));
      if (contains(point) && allowed.test(point)) {
        return Optional.of(point);
      }
    }
    return Optional.empty();
  }

  Geometry shape() {
    return ground.getGeometry();
  }

  static Coordinate coordinate(Point point) {
    return new Coordinate(point.x(), point.z());
  }

  static Point point(Coordinate coordinate, double y) {
    return new Point(coordinate.x, y, coordinate.y);
  }
}
