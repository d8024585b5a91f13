package multiverse.server.math;

/** An orientation. Only its turn about Y reaches the world. */
public record Quaternion(float getX, float getY, float getZ, float getW) {
  public static Quaternion ofYaw(double radians) {
    return new Quaternion(0, (float) Math.sin(radians / 2), 0, (float) Math.cos(radians / 2));
  }

  public double yawRadians() {
    return 2 * Math.atan2(getY, getW);
  }
}
