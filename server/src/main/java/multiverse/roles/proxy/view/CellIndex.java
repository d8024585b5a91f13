package multiverse.roles.proxy.view;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import multiverse.cluster.messages.BlockKey;
import org.jspecify.annotations.Nullable;

/**
 * Where one block's entities were at one moment, in flat arrays that are sorted by row and cell. It
 * knows how far any of them can have gone since, so it serves until that is a few metres.
 */
final class CellIndex {
  private static final int CELLS_PER_SIDE = 8;
  private static final double CELL_M = (double) BlockKey.SIDE_M / CELLS_PER_SIDE;

  /** Covers the rounding of floats, and of the legs of a path. */
  private static final double ROUNDING_M = 0.05;

  /** Takes the entries from one index up to another. */
  @FunctionalInterface
  interface RunVisitor {
    void visit(CellIndex cells, int from, int to);
  }

  private final double westM;
  private final double southM;
  private final int[] cellStart = new int[CELLS_PER_SIDE * CELLS_PER_SIDE + 1];
  private int[] handles = new int[0];

  // From the block's corner.
  private float[] xs = new float[0];
  private float[] zs = new float[0];

  private double minX;
  private double maxX;
  private double minZ;
  private double maxZ;
  private @Nullable BitSet handleSet;
  private long builtMs;
  private double maxSpeedMPerS;
  private double maxJumpM;

  CellIndex(BlockKey key) {
    westM = (double) key.x() * BlockKey.SIDE_M;
    southM = (double) key.z() * BlockKey.SIDE_M;
  }

  /** The entities must have been located at that time. */
  void build(List<ReplicatedEntity> entities, long nowMs) {
    int count = entities.size();
    if (count > handles.length) {
      handles = new int[count + count / 2];
      xs = new float[handles.length];
      zs = new float[handles.length];
    }
    handleSet = null;
    builtMs = nowMs;
    maxSpeedMPerS = 0;
    maxJumpM = 0;
    minX = minZ = Double.POSITIVE_INFINITY;
    maxX = maxZ = Double.NEGATIVE_INFINITY;
    // A counting sort: each entry becomes its cell's end, and filling backwards makes it the start.
    Arrays.fill(cellStart, 0);
    for (ReplicatedEntity entity : entities) {
      cellStart[cellOf(entity)]++;
      entity.jumpedM = 0;
      allowFor(entity, nowMs);
      minX = Math.min(minX, entity.x);
      maxX = Math.max(maxX, entity.x);
      minZ = Math.min(minZ, entity.z);
      maxZ = Math.max(maxZ, entity.z);
    }
    for (int cell = 1; cell < cellStart.length; cell++) {
      cellStart[cell] += cellStart[cell - 1];
    }
    for (ReplicatedEntity entity : entities) {
      int index = --cellStart[cellOf(entity)];
      handles[index] = entity.handle;
      xs[index] = (float) (entity.x - westM);
      zs[index] = (float) (entity.z - southM);
    }
  }

  /** Takes account of an entity's new trajectory. */
  void allowFor(ReplicatedEntity entity, long nowMs) {
    maxSpeedMPerS = Math.max(maxSpeedMPerS, entity.maxSpeedMPerS(nowMs));
    maxJumpM = Math.max(maxJumpM, entity.jumpedM);
  }

  boolean isMoving() {
    return maxSpeedMPerS > 0;
  }

  /** No entity is further than this from where the index has it. */
  double errorM(long nowMs) {
    return ROUNDING_M + maxJumpM + maxSpeedMPerS * Math.abs(nowMs - builtMs) / 1000;
  }

  int size() {
    return cellStart[cellStart.length - 1];
  }

  int handleAt(int index) {
    return handles[index];
  }

  double distanceSquared(int index, double x, double z) {
    double dx = xs[index] - (x - westM);
    double dz = zs[index] - (z - southM);
    return dx * dx + dz * dz;
  }

  BitSet handleSet() {
    if (handleSet == null) {
      handleSet = new BitSet();
      Arrays.stream(handles, 0, size()).forEach(handleSet::set);
    }
    return handleSet;
  }

  boolean isWhollyWithin(double x, double z, double radiusM) {
    double dx = Math.max(x - minX, maxX - x);
    double dz = Math.max(z - minZ, maxZ - z);
    return radiusM > 0 && dx * dx + dz * dz <= radiusM * radiusM;
  }

  /** Visits the cells that touch a circle, one row at a time. */
  void visitNear(double x, double z, double radiusM, RunVisitor visitor) {
    if (x + radiusM < minX || x - radiusM > maxX || z + radiusM < minZ || z - radiusM > maxZ) {
      return;
    }
    double localX = x - westM;
    double localZ = z - southM;
    int lastRow = cellIndex(localZ + radiusM);
    for (int row = cellIndex(localZ - radiusM); row <= lastRow; row++) {
      double toRowM = Math.max(0, Math.abs(localZ - (row + 0.5) * CELL_M) - CELL_M / 2);
      double halfChordM = Math.sqrt(Math.max(0, radiusM * radiusM - toRowM * toRowM));
      visitor.visit(
          this,
          cellStart[row * CELLS_PER_SIDE + cellIndex(localX - halfChordM)],
          cellStart[row * CELLS_PER_SIDE + cellIndex(localX + halfChordM) + 1]);
    }
  }

  private int cellOf(ReplicatedEntity entity) {
    return cellIndex(entity.z - southM) * CELLS_PER_SIDE + cellIndex(entity.x - westM);
  }

  private static int cellIndex(double offsetM) {
    return Math.max(0, Math.min(CELLS_PER_SIDE - 1, (int) (offsetM * (1 / CELL_M))));
  }
}
