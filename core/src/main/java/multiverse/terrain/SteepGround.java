package multiverse.terrain;

import java.util.BitSet;
import java.util.function.Predicate;
import multiverse.geometry.Point;
import org.jspecify.annotations.Nullable;

/** The cells of a terrain that are too steep to walk into. Walking out is free. Thread-safe. */
final class SteepGround {
  /** A way passes a square of so many cells at once if none of them is steep. */
  private static final int SQUARE_CELLS = 32;

  private static final double CLEARANCE_M = 0.25;

  /** How far off, in cells, walkable ground is looked for. */
  private static final int MAX_RINGS = 128;

  private final Terrain terrain;
  private final int cells;
  private final double clearanceM;
  private final BitSet steepCells = new BitSet();
  private final BitSet steepSquares = new BitSet();

  private SteepGround(Terrain terrain) {
    this.terrain = terrain;
    cells = terrain.side() + 1;
    clearanceM = Math.min(CLEARANCE_M, terrain.cellM() / 4);
    for (int row = 0; row < cells; row++) {
      for (int column = 0; column < cells; column++) {
        if (terrain.isSteep(column, row)) {
          steepCells.set(row * cells + column);
          steepSquares.set(squareOf(column, row));
        }
      }
    }
  }

  /** Null if all of it can be walked on. */
  static @Nullable SteepGround of(Terrain terrain) {
    SteepGround steep = new SteepGround(terrain);
    return steep.steepCells.isEmpty() ? null : steep;
  }

  Terrain terrain() {
    return terrain;
  }

  /** The fraction of a way after which it enters a steep cell from another, or infinity. */
  double contact(Point from, Point to) {
    CellWalk walk = new CellWalk(terrain, from, to);
    boolean wasSteep = isSteep(walk.column, walk.row);
    while (walk.leaveSquare(steepSquares.get(squareOf(walk.column, walk.row)) ? 1 : SQUARE_CELLS)) {
      boolean steep = isSteep(walk.column, walk.row);
      if (steep && !wasSteep) {
        return walk.fraction;
      }
      wasSteep = steep;
    }
    return Double.POSITIVE_INFINITY;
  }

  boolean covers(Point point) {
    return isSteep(terrain.cellOf(point.x()), terrain.cellOf(point.z()));
  }

  /** True for a point that has some room between it and all steep ground. */
  boolean isOpen(Point point) {
    for (int corner = 0; corner < 4; corner++) {
      if (covers(shifted(point, corner))) {
        return false;
      }
    }
    return true;
  }

  /** A walker is taken as a square, which is smaller than a cell. So its corners tell. */
  boolean isOpen(Point from, Point to) {
    for (int corner = 0; corner < 4; corner++) {
      Point start = shifted(from, corner);
      if (covers(start) || contact(start, shifted(to, corner)) <= 1) {
        return false;
      }
    }
    return true;
  }

  /** The nearest open point that is allowed, or the point itself if there is none around. */
  Point nearestOpen(Point point, Predicate<Point> allowed) {
    int column = terrain.cellOf(point.x());
    int row = terrain.cellOf(point.z());
    Point nearest = point;
    double nearestM = Double.POSITIVE_INFINITY;
    for (int ring = 0; ring <= MAX_RINGS && (ring - 1) * terrain.cellM() < nearestM; ring++) {
      for (int j = Math.max(0, row - ring); j <= Math.min(cells - 1, row + ring); j++) {
        int stride = Math.abs(j - row) == ring ? 1 : 2 * ring;
        for (int i = column - ring; i <= column + ring; i += stride) {
          if (i >= 0 && i < cells && !isSteep(i, j)) {
            Point inCell = new Point(wellInside(i, point.x()), point.y(), wellInside(j, point.z()));
            if (point.groundDistanceTo(inCell) < nearestM && allowed.test(inCell)) {
              nearest = inCell;
              nearestM = point.groundDistanceTo(inCell);
            }
          }
        }
      }
    }
    return nearest;
  }

  private double wellInside(int cell, double metres) {
    double marginM = 1.5 * clearanceM;
    double above = cell == 0 ? metres : Math.max(metres, terrain.placeOf(cell - 1) + marginM);
    return cell == cells - 1 ? above : Math.min(above, terrain.placeOf(cell) - marginM);
  }

  private Point shifted(Point point, int corner) {
    return new Point(
        point.x() + (corner % 2 == 0 ? -clearanceM : clearanceM),
        point.y(),
        point.z() + (corner / 2 == 0 ? -clearanceM : clearanceM));
  }

  private boolean isSteep(int column, int row) {
    return steepCells.get(row * cells + column);
  }

  private int squareOf(int column, int row) {
    return row / SQUARE_CELLS * (cells / SQUARE_CELLS + 1) + column / SQUARE_CELLS;
  }
}
