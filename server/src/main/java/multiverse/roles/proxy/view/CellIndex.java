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

  /** Those that come later are kept unsorted, up to this share of the others. */
  private static final double MAX_UNSORTED_SHARE = 1 / 16.0;

  /** The handle in the entry of an entity that has gone. No view has it. */
  private static final int GONE = Integer.MAX_VALUE;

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

  private int entryCount;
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
    entryCount = entities.size();
    if (entryCount > handles.length) {
      handles = new int[entryCount + entryCount / 2];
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
    }
    for (int cell = 1; cell < cellStart.length; cell++) {
      cellStart[cell] += cellStart[cell - 1];
    }
    for (ReplicatedEntity entity : entities) {
      put(--cellStart[cellOf(entity)], entity, nowMs);
    }
  }

  /** Adds an entity that has just been located. False if it takes a new build. */
  boolean tryAdd(ReplicatedEntity entity, long nowMs) {
    if (entryCount == handles.length || entryCount >= sortedCount() * (1 + MAX_UNSORTED_SHARE)) {
      return false;
    }
    put(entryCount++, entity, nowMs);
    if (handleSet.size() > 0) {
      handleSet.add(entity.handle);
    }
    return true;
  }

  void remove(ReplicatedEntity entity) {
    handles[entity.indexInCells] = GONE;
    // Out of everyone's range.
    motions[4 * entity.indexInCells] = Float.MAX_VALUE;
    handleSet.remove(entity.handle);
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

  /** With those of entities that have gone. */
  int entryCount() {
    return entryCount;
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
      Arrays.stream(handles, 0, entryCount)
          .filter(handle -> handle != GONE)
          .forEach(handleSet::add);
    }
    return handleSet;
  }

  boolean isWhollyWithin(double x, double z, double radiusM) {
    double dx = Math.max(x - minX, maxX - x);
    double dz = Math.max(z - minZ, maxZ - z);
    return radiusM > 0 && dx * dx + dz * dz <= radiusM * radiusM;
  }

  /** Visits the cells that touch a circle, one row at a time, and then the unsorted entries. */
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
    if (entryCount > sortedCount()) {
      visitor.visit(this, sortedCount(), entryCount);
    }
  }

  private int sortedCount() {
    return cellStart[cellStart.length - 1];
  }

  private void put(int index, ReplicatedEntity entity, long nowMs) {
    handles[index] = entity.handle;
    entity.indexInCells = index;
    entity.jumpedM = 0;
    minX = Math.min(minX, entity.x);
    maxX = Math.max(maxX, entity.x);
    minZ = Math.min(minZ, entity.z);
    maxZ = Math.max(maxZ, entity.z);
    update(entity, nowMs);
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
