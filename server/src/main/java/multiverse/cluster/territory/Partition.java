package multiverse.cluster.territory;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import multiverse.cluster.messages.Assignment;
import multiverse.cluster.messages.BlockKey;
import org.jspecify.annotations.Nullable;

/** A k-d tree that gives one rectangle of the main world to each of some world managers' names. */
sealed interface Partition {
  /** Puts wmgr_9 before wmgr_10. */
  Comparator<String> NAME_ORDER =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  record Leaf(String name) implements Partition {}

  /** {@code low} has what lies below the border, and {@code high} the rest. */
  record Split(Axis axis, int borderM, Partition low, Partition high) implements Partition {
    /** For an area of which the load is not known: at 0, or else near the edge that is nearest. */
    static Split of(Rectangle area, Partition low, Partition high) {
      Axis axis = extent(area, Axis.X) >= extent(area, Axis.Z) ? Axis.X : Axis.Z;
      double min = area.min(axis);
      double max = area.max(axis);
      double stepM = Math.min(2 * BlockKey.SIDE_M, (max - min) / 2);
      double borderM = min < 0 && max > 0 ? 0 : min >= 0 ? min + stepM : max - stepM;
      return new Split(axis, (int) borderM, low, high);
    }

    private static double extent(Rectangle area, Axis axis) {
      return Math.min(area.max(axis), Integer.MAX_VALUE)
          - Math.max(area.min(axis), -Integer.MAX_VALUE);
    }
  }

  static Partition fromWire(Assignment.Node node) {
    return switch (node.getContentCase()) {
      case BORDER_X_M ->
          new Split(Axis.X, node.getBorderXM(), fromWire(node.getLow()), fromWire(node.getHigh()));
      case BORDER_Z_M ->
          new Split(Axis.Z, node.getBorderZM(), fromWire(node.getLow()), fromWire(node.getHigh()));
      case MANAGER, CONTENT_NOT_SET -> new Leaf(node.getManager());
    };
  }

  default Assignment.Node toWire() {
    Assignment.Node.Builder node = Assignment.Node.newBuilder();
    if (!(this instanceof Split split)) {
      return node.setManager(((Leaf) this).name).build();
    }
    node.setLow(split.low.toWire()).setHigh(split.high.toWire());
    return (split.axis == Axis.X
            ? node.setBorderXM(split.borderM)
            : node.setBorderZM(split.borderM))
        .build();
  }

  default String nameAt(double xM, double zM) {
    Partition node = this;
    while (node instanceof Split split) {
      node = split.axis.of(xM, zM) < split.borderM ? split.low : split.high;
    }
    return ((Leaf) node).name;
  }

  /** By name, the low side of each border first. */
  default Map<String, Rectangle> rectangles() {
    Map<String, Rectangle> found = new LinkedHashMap<>();
    collect(Rectangle.EVERYWHERE, found);
    return found;
  }

  default List<String> names() {
    return List.copyOf(rectangles().keySet());
  }

  default Partition renamed(UnaryOperator<String> newName) {
    return this instanceof Split split
        ? new Split(
            split.axis, split.borderM, split.low.renamed(newName), split.high.renamed(newName))
        : new Leaf(newName.apply(((Leaf) this).name));
  }

  /**
   * Gives a place to each of these that has none: that of a name which is not among them, or else a
   * part of the rectangle that has been divided the fewest times.
   */
  default Partition including(Collection<String> present) {
    List<String> placed = names();
    List<String> absent = new ArrayList<>(placed);
    absent.removeAll(present);
    Partition result = this;
    for (String name : present.stream().sorted(NAME_ORDER).toList()) {
      if (!placed.contains(name) && absent.isEmpty()) {
        result = result.dividedFor(name, Rectangle.EVERYWHERE);
      } else if (!placed.contains(name)) {
        String vacated = absent.remove(0);
        result = result.renamed(old -> old.equals(vacated) ? name : old);
      }
    }
    return result;
  }

  /** The others' rectangles go to their neighbours. Null if none of these has a place. */
  default @Nullable Partition only(Collection<String> present) {
    if (!(this instanceof Split split)) {
      return present.contains(((Leaf) this).name) ? this : null;
    }
    Partition low = split.low.only(present);
    Partition high = split.high.only(present);
    if (low == null || high == null) {
      return low == null ? high : low;
    }
    return new Split(split.axis, split.borderM, low, high);
  }

  private Partition dividedFor(String name, Rectangle area) {
    if (!(this instanceof Split split)) {
      return NAME_ORDER.compare(((Leaf) this).name, name) < 0
          ? Split.of(area, this, new Leaf(name))
          : Split.of(area, new Leaf(name), this);
    }
    Partition low = split.low;
    Partition high = split.high;
    if (low.leastDepth() <= high.leastDepth()) {
      low = low.dividedFor(name, area.below(split.axis, split.borderM));
    } else {
      high = high.dividedFor(name, area.from(split.axis, split.borderM));
    }
    return new Split(split.axis, split.borderM, low, high);
  }

  private int leastDepth() {
    return this instanceof Split split
        ? 1 + Math.min(split.low.leastDepth(), split.high.leastDepth())
        : 0;
  }

  private void collect(Rectangle area, Map<String, Rectangle> found) {
    if (this instanceof Split split) {
      split.low.collect(area.below(split.axis, split.borderM), found);
      split.high.collect(area.from(split.axis, split.borderM), found);
    } else {
      found.put(((Leaf) this).name, area);
    }
  }
}
