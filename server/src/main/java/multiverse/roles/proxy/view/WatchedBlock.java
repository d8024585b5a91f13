package multiverse.roles.proxy.view;

import multiverse.cluster.messages.BlockKey;

/** A block that some viewer is near, cut into cells. */
final class WatchedBlock {
  static final int CELLS_PER_SIDE = 8;
  static final double CELL_M = (double) BlockKey.SIDE_M / CELLS_PER_SIDE;

  final BlockKey key;
  final double westM;
  final double southM;

  /**
   * Where each cell's entities start in this round's {@link SceneLayout}, row by row, and their
   * end.
   */
  final int[] cellStart = new int[CELLS_PER_SIDE * CELLS_PER_SIDE + 1];

  /** The last picture that had an entity here. For any other, {@link #cellStart} is stale. */
  long occupiedRound = -1;

  /** The last round that shows an entity here come, move, change or go. */
  long stirredRound;

  int viewers;
  boolean dropped;

  WatchedBlock(BlockKey key) {
    this.key = key;
    westM = (double) key.x() * BlockKey.SIDE_M;
    southM = (double) key.z() * BlockKey.SIDE_M;
  }

  /** The cell at that place, or -1 if it is outside. */
  int cellAt(double xM, double zM) {
    // Subtracting the corner first could round a place just inside the far edge onto that edge.
    int column = cellIndex(xM) - key.x() * CELLS_PER_SIDE;
    int row = cellIndex(zM) - key.z() * CELLS_PER_SIDE;
    return column < 0 || column >= CELLS_PER_SIDE || row < 0 || row >= CELLS_PER_SIDE
        ? -1
        : row * CELLS_PER_SIDE + column;
  }

  static int cellIndex(double offsetM) {
    return (int) Math.floor(offsetM * (1 / CELL_M));
  }
}
