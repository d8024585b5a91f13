package multiverse.cluster.territory;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import multiverse.cluster.messages.BlockKey;

/** A part of the terrain, in metres. It includes its low edges, and any edge may be infinite. */
public record Rectangle(double minX, double maxX, double minZ, double maxZ) {
  static final Rectangle EVERYWHERE =
      new Rectangle(
          Double.NEGATIVE_INFINITY,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY,
          Double.POSITIVE_INFINITY);

  static Rectangle of(BlockKey block) {
    double x = (double) block.x() * BlockKey.SIDE_M;
    double z = (double) block.z() * BlockKey.SIDE_M;
    return new Rectangle(x, x + BlockKey.SIDE_M, z, z + BlockKey.SIDE_M);
  }

  double min(Axis axis) {
    return axis.of(minX, minZ);
  }

  double max(Axis axis) {
    return axis.of(maxX, maxZ);
  }

  Rectangle below(Axis axis, double borderM) {
    return axis == Axis.X
        ? new Rectangle(minX, Math.min(maxX, borderM), minZ, maxZ)
        : new Rectangle(minX, maxX, minZ, Math.min(maxZ, borderM));
  }

  Rectangle from(Axis axis, double borderM) {
    return axis == Axis.X
        ? new Rectangle(Math.max(minX, borderM), maxX, minZ, maxZ)
        : new Rectangle(minX, maxX, Math.max(minZ, borderM), maxZ);
  }

  boolean overlaps(Rectangle other) {
    return Math.max(minX, other.minX) < Math.min(maxX, other.maxX)
        && Math.max(minZ, other.minZ) < Math.min(maxZ, other.maxZ);
  }

  boolean covers(Rectangle other) {
    return minX <= other.minX && other.maxX <= maxX && minZ <= other.minZ && other.maxZ <= maxZ;
  }

  /** A negative margin asks whether the point is that far inside. */
  boolean holds(double xM, double zM, double marginM) {
    return xM >= minX - marginM
        && xM < maxX + marginM
        && zM >= minZ - marginM
        && zM < maxZ + marginM;
  }

  /** Such as {@code x < 0, 256 <= z < 512}. */
  String describe() {
    if (!overlaps(EVERYWHERE)) {
      return "nothing";
    }
    return equals(EVERYWHERE)
        ? "everywhere"
        : Stream.of(Axis.values())
            .map(this::describe)
            .filter(range -> !range.isEmpty())
            .collect(Collectors.joining(", "));
  }

  private String describe(Axis axis) {
    String name = axis.name().toLowerCase(Locale.ROOT);
    boolean hasMin = Double.isFinite(min(axis));
    if (Double.isFinite(max(axis))) {
      return (hasMin ? (long) min(axis) + " <= " : "") + name + " < " + (long) max(axis);
    }
    return hasMin ? name + " >= " + (long) min(axis) : "";
  }
}
