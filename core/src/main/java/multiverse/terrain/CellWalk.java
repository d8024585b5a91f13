package multiverse.terrain;

import multiverse.geometry.Point;

/**
 * Visits the cells of a height map that a straight way passes, in order. Cell c lies between the
 * samples c - 1 and c, so the first and the last cell of each row go on for ever.
 */
final class CellWalk {
  int column;
  int row;

  /** The fraction of the way after which it entered the present cell. */
  double fraction;

  private final int lastCell;
  private final double u;
  private final double v;
  private final double du;
  private final double dv;

  CellWalk(Terrain terrain, Point from, Point to) {
    lastCell = terrain.side();
    u = terrain.inCells(from.x());
    v = terrain.inCells(from.z());
    du = terrain.inCells(to.x()) - u;
    dv = terrain.inCells(to.z()) - v;
    column = terrain.cellOf(from.x());
    row = terrain.cellOf(from.z());
  }

  /**
   * Goes to the first cell outside the present square of cells, whose side is a power of two.
   * Returns false, with a fraction above 1, if the way ends before that.
   */
  boolean leaveSquare(int side) {
    int nextColumn = beyond(column, du, side);
    int nextRow = beyond(row, dv, side);
    double atColumn = fractionAt(nextColumn, u, du);
    double atRow = fractionAt(nextRow, v, dv);
    fraction = Math.max(fraction, Math.min(atColumn, atRow));
    if (fraction > 1) {
      return false;
    }
    // One axis at a time, so that nobody slips between two cells that meet at a corner.
    if (atColumn <= atRow) {
      column = nextColumn;
      row = within(row, v + dv * fraction, side);
    } else {
      row = nextRow;
      column = within(column, u + du * fraction, side);
    }
    return true;
  }

  private static int beyond(int cell, double direction, int side) {
    return (cell & -side) + (direction > 0 ? side : -1);
  }

  private double fractionAt(int next, double start, double span) {
    return span == 0 || next < 0 || next > lastCell
        ? Double.POSITIVE_INFINITY
        : ((span > 0 ? next : next + 1) - start) / span;
  }

  private int within(int cell, double place, int side) {
    int first = cell & -side;
    return (int) Math.max(first, Math.min(Math.min(lastCell, first + side - 1), Math.floor(place)));
  }
}
