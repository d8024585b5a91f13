package multiverse.terrain;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import multiverse.protocol.FootprintChange;
import multiverse.protocol.WorldMap;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.LineSegment;
import org.locationtech.jts.index.ItemVisitor;
import org.locationtech.jts.index.strtree.STRtree;

/** Finds footprints by place: those of a map, less some, and with some more. Thread-safe. */
final class FootprintIndex {
  /** A way enters that footprint after this fraction of its length. */
  record Entry(Footprint footprint, double fraction) {}

  private static final double FIRST_PIECE_M = 32;
  private static final double PIECE_GROWTH = 1.25;

  /** Sines may differ in their last bit between the machines of a cluster. */
  private static final double SAME_CORNER_M = 1e-6;

  private final STRtree declared;
  private final Set<Footprint> removed;
  private final STRtree added = new STRtree();
  private final Envelope extent;

  FootprintIndex(List<WorldMap.Outline> outlines) {
    declared = new STRtree();
    removed = Set.of();
    extent = new Envelope();
    outlines.forEach(outline -> insert(declared, outline));
    declared.build();
    added.build();
  }

  /** The map of {@code other}, with these changes instead of any that it has. */
  FootprintIndex(FootprintIndex other, Collection<FootprintChange> changes) {
    declared = other.declared;
    removed = new HashSet<>();
    extent = new Envelope(other.extent);
    for (FootprintChange change : changes) {
      if (change.hasDeclared()) {
        remove(change.getDeclared());
      }
      if (change.hasCurrent() && !change.getPassable()) {
        insert(added, change.getCurrent());
      }
    }
    added.build();
  }

  boolean isEmpty() {
    return extent.isNull();
  }

  /** No footprint is further than this from the point. */
  double reachFrom(Coordinate point) {
    return isEmpty() ? 0 : point.distance(extent.centre()) + extent.getDiameter() / 2;
  }

  /** Those whose bounds come within the margin of these. */
  List<Footprint> near(Envelope bounds, double marginM) {
    Envelope wider = new Envelope(bounds);
    wider.expandBy(marginM);
    if (!extent.intersects(wider)) {
      return List.of();
    }
    List<Footprint> found = new ArrayList<>();
    ItemVisitor collect =
        item -> {
          if (!removed.contains(item)) {
            found.add((Footprint) item);
          }
        };
    declared.query(wider, collect);
    added.query(wider, collect);
    return found;
  }

  List<Footprint> neighboursOf(Footprint footprint, double marginM) {
    return near(footprint.bounds, marginM).stream().filter(other -> other != footprint).toList();
  }

  /**
   * A long way is searched piece by piece, since most that are blocked are blocked early.
   *
   * @param entry the fraction after which the way enters a footprint that it passes within the
   *     margin of, or infinity
   */
  @Nullable Entry firstEntry(LineSegment way, double marginM, ToDoubleFunction<Footprint> entry) {
    double piece = FIRST_PIECE_M / way.getLength();
    Entry first = null;
    for (double searched = 0;
        searched < 1 && (first == null || first.fraction > searched);
        piece *= PIECE_GROWTH) {
      Envelope bounds = new Envelope(way.pointAlong(searched));
      searched = Math.min(1, searched + piece);
      bounds.expandToInclude(searched == 1 ? way.p1 : way.pointAlong(searched));
      for (Footprint footprint : near(bounds, marginM)) {
        if (Footprints.isBesideLine(footprint.bounds, way, marginM)) {
          continue;
        }
        double fraction = entry.applyAsDouble(footprint);
        if (fraction < (first == null ? Double.POSITIVE_INFINITY : first.fraction)) {
          first = new Entry(footprint, fraction);
        }
      }
    }
    return first;
  }

  private void insert(STRtree tree, WorldMap.Outline outline) {
    Footprint footprint = new Footprint(outline, tree == declared);
    tree.insert(footprint.bounds, footprint);
    extent.expandToInclude(footprint.bounds);
  }

  /** Of two objects with the same outline, one stays. */
  private void remove(WorldMap.Outline outline) {
    for (Object item : declared.query(Footprints.boundsOf(outline))) {
      Footprint footprint = (Footprint) item;
      if (isSame(footprint.outline, outline) && removed.add(footprint)) {
        return;
      }
    }
  }

  private static boolean isSame(WorldMap.Outline a, WorldMap.Outline b) {
    return a.getName().equals(b.getName())
        && a.getHeight() == b.getHeight()
        && a.getCornersCount() == b.getCornersCount()
        && IntStream.range(0, a.getCornersCount())
            .allMatch(i -> Math.abs(a.getCorners(i) - b.getCorners(i)) < SAME_CORNER_M);
  }
}
