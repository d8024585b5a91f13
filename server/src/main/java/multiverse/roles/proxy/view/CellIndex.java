package multiverse.roles.proxy.view;

import java.util.Arrays;
import java.util.List;
import multiverse.cluster.messages.BlockKey;
import multiverse.geometry.Motion;
import multiverse.geometry.Route;
import multiverse.geometry.Trajectory;

/**
 * One block's entities in flat arrays, sorted by the cells in which they were at one moment. It
 * knows how far any of them can have gone since, so it serves until that is a few metres. It has
 * the place of one that goes in a straight line exactly, and spares a scan from reading the entity.
 */
final class CellIndex {
  private static final int CELLS_PER_SIDE = 8;
  private static final double CELL_M = (double) BlockKey.SIDE_M / CELLS_PER_SIDE;

  /** Covers the rounding of floats, and of the legs of a path. */
  static final double ROUNDING_M = 0.05;

  /** Takes the entries from one index up to another. */
  @FunctionalInterface
  interface RunVisitor {
    void visit(CellIndex cells, int from, int to);
  }

  private final double westM;
  private final double southM;
  private final int[] cellStart = new int[CELLS_PER_SIDE * CELLS_PER_SIDE + 1];
  private int[] handles = new int[0];

  private boolean[] exact = new boolean[0];

  /** For each entry: x and z from the block's corner when it was built, and their speeds. */
  private float[] motions = new float[0];

  private double minX;
  private double maxX;
  private double minZ;
  private double maxZ;
  private final HandleSet handleSet = new HandleSet();
  private boolean allExact;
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
      exact = new boolean[handles.length];
      motions = new float[4 * handles.length];
    }
    handleSet.clear();
    allExact = true;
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
      entity.indexInCells = index;
      update(entity, nowMs);
    }
  }

  /** Takes account of an entity's new trajectory. */
  void update(ReplicatedEntity entity, long nowMs) {
    int at = 4 * entity.indexInCells;
    Trajectory trajectory = entity.trajectory();
    Motion leg = trajectory.legAt(nowMs);
    boolean straight = trajectory instanceof Motion;
    long timeMs = straight ? builtMs : nowMs;
    exact[entity.indexInCells] = straight;
    allExact &= straight;
    motions[at] = (float) (leg.xAt(timeMs) - westM);
    motions[at + 1] = (float) (leg.zAt(timeMs) - southM);
    motions[at + 2] = straight ? leg.vxMmPerS() / 1e6f : 0;
    motions[at + 3] = straight ? leg.vzMmPerS() / 1e6f : 0;
    if (!(trajectory instanceof Route route && nowMs >= route.endMs())) {
      maxSpeedMPerS = Math.max(maxSpeedMPerS, trajectory.speedMPerS());
    }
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

  /** If so, its distance is wrong by no more than {@link #ROUNDING_M}. */
  boolean isExact(int index) {
    return exact[index];
  }

  boolean areAllExact() {
    return allExact;
  }

  double distanceSquared(int index, double x, double z, long nowMs) {
    double elapsedMs = (double) (nowMs - builtMs);
    double dx = offsetM(4 * index, elapsedMs) - (x - westM);
    double dz = offsetM(4 * index + 1, elapsedMs) - (z - southM);
    return dx * dx + dz * dz;
  }

  HandleSet handleSet() {
    if (handleSet.size() == 0) {
      Arrays.stream(handles, 0, size()).forEach(handleSet::add);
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

  private double offsetM(int at, double elapsedMs) {
    return motions[at] + motions[at + 2] * elapsedMs;
  }

  private int cellOf(ReplicatedEntity entity) {
    return cellIndex(entity.z - southM) * CELLS_PER_SIDE + cellIndex(entity.x - westM);
  }

  private static int cellIndex(double offsetM) {
    return Math.max(0, Math.min(CELLS_PER_SIDE - 1, (int) (offsetM * (1 / CELL_M))));
  }
}
