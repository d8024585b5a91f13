package multiverse.cluster.messages;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.List;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import org.jspecify.annotations.Nullable;

/** A square of terrain in one instance: the unit of territory, subscriptions and snapshots. */
public record BlockKey(long instance, int x, int z) {
  public static final int SIDE_M = 256;

  /** An entity stays filed in a block until it is this far out, so small steps change nothing. */
  public static final int PAD_M = 4;

  private static final int LANDMARKS = Integer.MAX_VALUE;

  /** Holds an instance's objects that have a perception radius of their own, wherever they are. */
  public static BlockKey landmarks(long instance) {
    return new BlockKey(instance, LANDMARKS, LANDMARKS);
  }

  public static BlockKey at(long instance, double xM, double zM) {
    return new BlockKey(instance, index(xM), index(zM));
  }

  /** Whatever is far outside the world is in its outermost block, so no loop overflows. */
  public static int index(double metres) {
    double limitM = 2 * Point.WORLD_EDGE_M;
    return (int) Math.floor(Math.max(-limitM, Math.min(limitM, metres)) / SIDE_M);
  }

  /** The blocks that a square touches, in a list that the caller may change. */
  public static List<BlockKey> around(long instance, double xM, double zM, double reachM) {
    List<BlockKey> blocks = new ArrayList<>();
    for (int z = index(zM - reachM); z <= index(zM + reachM); z++) {
      for (int x = index(xM - reachM); x <= index(xM + reachM); x++) {
        blocks.add(new BlockKey(instance, x, z));
      }
    }
    return blocks;
  }

  public static BlockKey fromWire(BlockId id) {
    return new BlockKey(id.getInstance(), id.getX(), id.getZ());
  }

  public BlockId toWire() {
    return BlockId.newBuilder().setInstance(instance).setX(x).setZ(z).build();
  }

  /** True if an entity filed here may stay filed here. */
  public boolean holds(long inInstance, double xM, double zM) {
    return inInstance == instance && marginM(xM, zM) >= 0;
  }

  /** How far something that is filed here can go before it may have to be refiled. */
  private double marginM(double xM, double zM) {
    if (x == LANDMARKS) {
      return Point.WORLD_EDGE_M;
    }
    return SIDE_M / 2.0
        + PAD_M
        - Math.max(Math.abs(xM - (x + 0.5) * SIDE_M), Math.abs(zM - (z + 0.5) * SIDE_M));
  }

  /** Until when something that is filed here may stay so, if it keeps to that motion. */
  public long lastHeldMs(Motion motion) {
    if (x == LANDMARKS) {
      return Long.MAX_VALUE;
    }
    double spanMs =
        Math.min(
            msToEdge(x, motion.xMm(), motion.vxMmPerS()),
            msToEdge(z, motion.zMm(), motion.vzMmPerS()));
    // The cast turns infinity into the largest long.
    return (long) ((double) motion.startMs() + spanMs);
  }

  private static double msToEdge(int index, int fromMm, int mmPerS) {
    double edgeM = (index + 0.5) * SIDE_M + Math.copySign(SIDE_M / 2.0 + PAD_M, mmPerS);
    return mmPerS == 0 ? Double.POSITIVE_INFINITY : (edgeM * 1000 - fromMm) * 1000 / mmPerS;
  }

  /** A record's own hash gives many neighbouring blocks the same value. */
  @Override
  public int hashCode() {
    return HashCommon.mix(HashCommon.mix(Long.hashCode(instance) + x) + z);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BlockKey key && key.instance == instance && key.x == x && key.z == z;
  }
}
