package multiverse.server.math;

import multiverse.geometry.Motion;

/** A position in millimetres. */
public record Point(int getX, int getY, int getZ) {
  /** Where the motion starts. */
  public static Point of(Motion motion) {
    return new Point(motion.xMm(), motion.yMm(), motion.zMm());
  }

  /** As {@code --position} takes it. */
  @Override
  public String toString() {
    return "(" + getX + "," + getY + "," + getZ + ")";
  }
}
