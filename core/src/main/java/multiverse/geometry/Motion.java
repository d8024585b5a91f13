package multiverse.geometry;

import multiverse.protocol.MotionData;

/**
 * Travel in a straight line. It is held in the wire's whole millimetres, so that sender and
 * receivers extrapolate to the same point however long it lasts. Its methods speak metres.
 *
 * @param facing 65,536ths of a turn about Y: 0 faces +Z and 16,384 faces +X
 */
public record Motion(
    int xMm, int yMm, int zMm, int vxMmPerS, int vyMmPerS, int vzMmPerS, int facing, long startMs)
    implements Trajectory {
  private static final double FACING_PER_RADIAN = 65_536 / (2 * Math.PI);

  public Motion {
    facing &= 0xffff;
  }

  /** Throws IllegalArgumentException for a position outside the world, or for NaN or infinity. */
  public static Motion of(Point position, Point velocity, double yawRadians, long startMs) {
    position.requireInWorld();
    if (!velocity.isInWorld() || !Double.isFinite(yawRadians)) {
      throw new IllegalArgumentException(
          "velocity " + velocity + " or yaw " + yawRadians + " is out of range");
    }
    return new Motion(
        mm(position.x()),
        mm(position.y()),
        mm(position.z()),
        mm(velocity.x()),
        mm(velocity.y()),
        mm(velocity.z()),
        (int) Math.round(yawRadians * FACING_PER_RADIAN),
        startMs);
  }

  public static Motion standing(Point position, double yawRadians, long startMs) {
    return of(position, Point.ORIGIN, yawRadians, startMs);
  }

  public static Motion fromWire(MotionData data) {
    return new Motion(
        data.getXMm(),
        data.getYMm(),
        data.getZMm(),
        data.getVxMmPerS(),
        data.getVyMmPerS(),
        data.getVzMmPerS(),
        data.getFacing(),
        data.getStartMs());
  }

  public MotionData toWire() {
    return MotionData.newBuilder()
        .setXMm(xMm)
        .setYMm(yMm)
        .setZMm(zMm)
        .setVxMmPerS(vxMmPerS)
        .setVyMmPerS(vyMmPerS)
        .setVzMmPerS(vzMmPerS)
        .setFacing(facing)
        .setStartMs(startMs)
        .build();
  }

  /** The facing of something that looks where it is going. */
  public static int facingAlong(double dx, double dz) {
    return (int) Math.round(StrictMath.atan2(dx, dz) * FACING_PER_RADIAN) & 0xffff;
  }

  /** Changes velocity at that time, facing the new way. This packs smallest on the wire. */
  public Motion headed(Point velocity, long timeMs) {
    Motion here = restartedAt(timeMs);
    int vx = mm(velocity.x());
    int vz = mm(velocity.z());
    int turned = vx == 0 && vz == 0 ? facing : facingAlong(vx, vz);
    return new Motion(here.xMm, here.yMm, here.zMm, vx, mm(velocity.y()), vz, turned, timeMs);
  }

  public Motion stoppedAt(long timeMs) {
    return headed(Point.ORIGIN, timeMs);
  }

  /** The same line, measured from another time. */
  public Motion restartedAt(long timeMs) {
    long elapsedMs = timeMs - startMs;
    return new Motion(
        advance(xMm, vxMmPerS, elapsedMs),
        advance(yMm, vyMmPerS, elapsedMs),
        advance(zMm, vzMmPerS, elapsedMs),
        vxMmPerS,
        vyMmPerS,
        vzMmPerS,
        facing,
        timeMs);
  }

  public Motion withStart(long timeMs) {
    return new Motion(xMm, yMm, zMm, vxMmPerS, vyMmPerS, vzMmPerS, facing, timeMs);
  }

  @Override
  public Motion legAt(long timeMs) {
    return this;
  }

  @Override
  public long legEndMs(long timeMs) {
    return Long.MAX_VALUE;
  }

  public double xAt(long timeMs) {
    return (xMm + (double) vxMmPerS * (timeMs - startMs) / 1000) / 1000;
  }

  public double yAt(long timeMs) {
    return (yMm + (double) vyMmPerS * (timeMs - startMs) / 1000) / 1000;
  }

  public double zAt(long timeMs) {
    return (zMm + (double) vzMmPerS * (timeMs - startMs) / 1000) / 1000;
  }

  public Point position() {
    return new Point(xMm / 1000.0, yMm / 1000.0, zMm / 1000.0);
  }

  public Point velocity() {
    return new Point(vxMmPerS / 1000.0, vyMmPerS / 1000.0, vzMmPerS / 1000.0);
  }

  @Override
  public double speedMPerS() {
    return Point.ORIGIN.distanceTo(velocity());
  }

  /** The speed without its vertical part. */
  public double groundSpeedMPerS() {
    return Point.ORIGIN.groundDistanceTo(velocity());
  }

  /** The same course over the ground, from another height and with another rate of climb. */
  public Motion withVertical(int otherYMm, int otherVyMmPerS) {
    return otherYMm == yMm && otherVyMmPerS == vyMmPerS
        ? this
        : new Motion(xMm, otherYMm, zMm, vxMmPerS, otherVyMmPerS, vzMmPerS, facing, startMs);
  }

  public double yawRadians() {
    return facing / FACING_PER_RADIAN;
  }

  public boolean isMoving() {
    return (vxMmPerS | vyMmPerS | vzMmPerS) != 0;
  }

  /** The last time at which it is in the world, if it starts there. */
  public long lastInWorldMs() {
    long spanMs =
        Math.min(
            Math.min(msToEdge(xMm, vxMmPerS), msToEdge(yMm, vyMmPerS)), msToEdge(zMm, vzMmPerS));
    // A double holds any real time exactly, and the cast saturates instead of wrapping.
    return (long) ((double) startMs + (double) spanMs);
  }

  private static long msToEdge(int fromMm, int mmPerS) {
    return mmPerS == 0
        ? Long.MAX_VALUE
        : (long) ((Math.copySign(Point.WORLD_EDGE_M * 1000, mmPerS) - fromMm) * 1000 / mmPerS);
  }

  static int mm(double metres) {
    return (int) Math.round(metres * 1000);
  }

  /** Rounds down, as the protocol says, and saturates instead of wrapping. */
  private static int advance(int fromMm, int mmPerS, long elapsedMs) {
    return (int) (fromMm + Math.floor((double) mmPerS * elapsedMs / 1000));
  }
}
