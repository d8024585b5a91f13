package multiverse.server.math;

import multiverse.geometry.Motion;

/** A velocity in millimetres a second, or a scale. */
public record MVVector(float getX, float getY, float getZ) {
  public static MVVector velocityOf(Motion motion) {
    return new MVVector(motion.vxMmPerS(), motion.vyMmPerS(), motion.vzMmPerS());
  }
}
