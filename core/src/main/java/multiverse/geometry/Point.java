package multiverse.geometry;

/** A position or a velocity, in metres. Y is up. */
public record Point(double x, double y, double z) {
  /** No coordinate may be further than this from zero. */
  public static final double WORLD_EDGE_M = 1_000_000;

  public static final Point ORIGIN = new Point(0, 0, 0);

  /** False for NaN too. */
  public boolean isInWorld() {
    return Math.abs(x) <= WORLD_EDGE_M
        && Math.abs(y) <= WORLD_EDGE_M
        && Math.abs(z) <= WORLD_EDGE_M;
  }

  /** Returns this point, or throws if it is not in the world. */
  public Point requireInWorld() {
    if (!isInWorld()) {
      throw new IllegalArgumentException(
          "(%s, %s, %s) is not a position: each coordinate must be within %.0f m of zero"
              .formatted(x, y, z, WORLD_EDGE_M));
    }
    return this;
  }

  public Point withY(double otherY) {
    return new Point(x, otherY, z);
  }

  /** The point that far along the ground. A yaw of 0 faces +Z, and one of π/2 faces +X. */
  public Point ahead(double yawRadians, double distanceM) {
    return new Point(x + distanceM * Math.sin(yawRadians), y, z + distanceM * Math.cos(yawRadians));
  }

  public double yawTowards(Point other) {
    return Math.atan2(other.x - x, other.z - z);
  }

  /** The distance that ranges use, which ignores Y. */
  public double groundDistanceTo(Point other) {
    double dx = other.x - x;
    double dz = other.z - z;
    return Math.sqrt(dx * dx + dz * dz);
  }

  public double distanceTo(Point other) {
    double dx = other.x - x;
    double dy = other.y - y;
    double dz = other.z - z;
    return Math.sqrt(dx * dx + dy * dy + dz * dz);
  }
}
