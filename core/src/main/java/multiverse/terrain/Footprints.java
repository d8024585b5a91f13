package multiverse.terrain;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import multiverse.geometry.Point;
import multiverse.protocol.FootprintChange;
import multiverse.protocol.WorldMap;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.LineSegment;
import org.locationtech.jts.operation.distance.DistanceOp;
import org.locationtech.jts.operation.overlayng.OverlayNGRobust;

/** The polygons that nobody may walk through, and the ways round them. Thread-safe. */
public final class Footprints {
  public static final Footprints NONE = new Footprints(new FootprintIndex(List.of()));

  /** The cause in the correction of a player who has walked into one. */
  public static final String BLOCKED = "blocked by a footprint";

  /** Planned ways keep this far from every footprint. */
  public static final double CLEARANCE_M = 0.5;

  /** Whoever is no deeper in a footprint than this stands against it, and not inside. */
  private static final double AGAINST_M = Footprint.GIVE_M + 0.002;

  /** How many footprints are looked behind for open ground. */
  private static final int MAX_LAYERS = 200;

  private final FootprintIndex index;

  private Footprints(FootprintIndex index) {
    this.index = index;
  }

  public static Footprints of(List<WorldMap.Outline> structures) {
    return structures.isEmpty() ? NONE : new Footprints(new FootprintIndex(structures));
  }

  /** False for a footprint that is too thin to stop anyone. */
  public static boolean isSolid(Area footprint) {
    Geometry shape = footprint.shape();
    // A simple shape holds a circle whose radius is its area over its length. That is quick to
    // tell.
    return shape.getArea() / shape.getLength() > 2 * Footprint.GIVE_M
        || !Footprint.grown(shape, -Footprint.GIVE_M).isEmpty();
  }

  /** Its x is the world's, and its y the world's z. */
  public static Envelope boundsOf(WorldMap.Outline outline) {
    Envelope bounds = new Envelope();
    for (int i = 1; i < outline.getCornersCount(); i += 2) {
      bounds.expandToInclude(outline.getCorners(i - 1), outline.getCorners(i));
    }
    return bounds;
  }

  /** True if the endless line through the way stays further than the margin from the bounds. */
  static boolean isBesideLine(Envelope bounds, LineSegment way, double marginM) {
    double dx = way.p1.x - way.p0.x;
    double dz = way.p1.y - way.p0.y;
    double toX = (bounds.getMinX() + bounds.getMaxX()) / 2 - way.p0.x;
    double toZ = (bounds.getMinY() + bounds.getMaxY()) / 2 - way.p0.y;
    return Math.abs(dx * toZ - dz * toX)
        > Math.abs(dx) * (bounds.getHeight() / 2 + marginM)
            + Math.abs(dz) * (bounds.getWidth() / 2 + marginM);
  }

  /** The same map with these changes, instead of any earlier ones. */
  Footprints with(Collection<FootprintChange> changes) {
    return new Footprints(new FootprintIndex(index, changes));
  }

  public boolean isEmpty() {
    return index.isEmpty();
  }

  double reachFrom(Point point) {
    return index.reachFrom(Area.coordinate(point));
  }

  /** The fraction of a straight way after which it enters a footprint. Leaving one is free. */
  public OptionalDouble contact(Point from, Point to) {
    if (isEmpty()) {
      return OptionalDouble.empty();
    }
    LineSegment way = segment(from, to);
    FootprintIndex.Entry entry =
        index.firstEntry(
            way,
            Footprint.GIVE_M,
            footprint -> footprint.wallEntry(way, touching(footprint), () -> isWalledIn(way.p0)));
    return entry == null ? OptionalDouble.empty() : OptionalDouble.of(entry.fraction());
  }

  /** True for a point that is clear of every footprint. */
  public boolean isOpen(Point point) {
    return isEmpty() || covering(Area.coordinate(point)).isEmpty();
  }

  /** True for a straight way that is clear of every footprint. */
  public boolean isOpen(Point from, Point to) {
    return isEmpty() || (isOpen(from) && firstObstacle(segment(from, to)) == null);
  }

  public Point nearestOpen(Point point) {
    Coordinate place = Area.coordinate(point);
    Coordinate nearest = place;
    List<Geometry> skirts = new ArrayList<>();
    for (List<Footprint> more = covering(place);
        !more.isEmpty() && skirts.size() < MAX_LAYERS;
        more = covering(nearest)) {
      more.forEach(footprint -> skirts.add(footprint.skirt()));
      nearest =
          DistanceOp.nearestPoints(
              OverlayNGRobust.union(skirts).getBoundary(), Area.SHAPES.createPoint(place))[0];
    }
    return skirts.isEmpty() ? point : Area.point(nearest, point.y());
  }

  /**
   * A way, as its points from {@code from} to the open point nearest {@code to}. It is the shortest
   * unless dozens of footprints lie between. Empty if there is none that a bounded search finds.
   */
  public List<Point> plan(Point from, Point to) {
    if (isOpen(from, to)) {
      return List.of(from, to);
    }
    Point start = nearestOpen(from);
    Point end = nearestOpen(to);
    List<Point> way = isOpen(start) && isOpen(end) ? WaySearch.find(this, start, end) : List.of();
    return way.isEmpty() || start.equals(from)
        ? way
        : Stream.concat(Stream.of(from), way.stream()).toList();
  }

  /**
   * True if a footprint stands higher than the line between two points. One that either point is
   * inside does not count, so that an object does not hide itself.
   *
   * @param groundAt the y from which the height of a footprint with that middle is counted
   */
  boolean hide(Point a, Point b, ToDoubleFunction<Point> groundAt) {
    LineSegment line = segment(a, b);
    ToDoubleFunction<Footprint> hiding =
        footprint -> {
          Edges edges = footprint.edges();
          double topM =
              groundAt.applyAsDouble(Area.point(footprint.bounds.centre(), 0))
                  + footprint.outline.getHeight();
          for (double fraction : edges.crossings(line, AGAINST_M)) {
            if (a.y() + (b.y() - a.y()) * fraction < topM
                && !isInside(edges, line.p0)
                && !isInside(edges, line.p1)) {
              return fraction;
            }
          }
          return Double.POSITIVE_INFINITY;
        };
    return !isEmpty() && index.firstEntry(line, Footprint.GIVE_M, hiding) != null;
  }

  /** The first one that the way does not keep clear of. */
  @Nullable Footprint firstObstacle(LineSegment way) {
    FootprintIndex.Entry entry =
        index.firstEntry(
            way, Footprint.REACH_M, footprint -> footprint.core().firstEntry(way, place -> true));
    return entry == null ? null : entry.footprint();
  }

  Footprint.Surroundings surroundingsOf(Footprint footprint) {
    return footprint.surroundings(index.neighboursOf(footprint, 2 * Footprint.REACH_M));
  }

  /** True if an object that has been spawned or moved leaves the point no room. */
  boolean isUnderAdded(Point point) {
    return covering(Area.coordinate(point)).stream().anyMatch(footprint -> !footprint.declared);
  }

  private List<Footprint> touching(Footprint footprint) {
    return index.neighboursOf(footprint, Footprint.SEAM_M);
  }

  /** From the middle of a block of houses, the only way out leads through the others. */
  private boolean isWalledIn(Coordinate place) {
    return index.near(new Envelope(place), Footprint.SEAM_M).stream()
        .allMatch(each -> !each.holds(place) || each.isWalledIn(place, touching(each)));
  }

  private List<Footprint> covering(Coordinate place) {
    List<Footprint> covering = new ArrayList<>(0);
    for (Footprint footprint : index.near(new Envelope(place), Footprint.REACH_M)) {
      if (footprint.core().covers(place)) {
        covering.add(footprint);
      }
    }
    return covering;
  }

  private static boolean isInside(Edges edges, Coordinate point) {
    return edges.covers(point) && !edges.hasEdgeWithin(point, AGAINST_M);
  }

  private static LineSegment segment(Point from, Point to) {
    return new LineSegment(Area.coordinate(from), Area.coordinate(to));
  }
}
