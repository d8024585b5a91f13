package multiverse.cluster.territory;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.LoadReport.Cell;

/** Moves the borders of a partition so that each name gets its share of the players. */
final class BorderPlacer {
  /** How far a side may miss its share, for the sake of a border that is cheaper. */
  private static final double TOLERANCE = 0.03;

  /** The room that a border leaves beside a crowd which is all on one side of it. */
  private static final int CLEARANCE_M = 2 * BlockKey.SIDE_M;

  /** Of two borders that are near enough, the earlier kind is cheaper. */
  private enum Kind {
    UNMOVED,
    BETWEEN_BLOCKS,
    THROUGH_BLOCKS
  }

  /** {@code miss} is the excess of the fuller side, as a part of an equal share for each name. */
  private record Border(Axis axis, int atM, double miss, Kind kind, double breadthM) {}

  private static final Comparator<Border> BEST_FIRST =
      Comparator.comparingDouble((Border border) -> Math.max(TOLERANCE, border.miss))
          .thenComparing(Border::kind)
          .thenComparingDouble(border -> -border.breadthM)
          .thenComparingDouble(Border::miss);

  private final ToDoubleFunction<String> shareOf;
  private final boolean mayTurn;

  /** With {@code mayTurn}, a border may change its axis too. */
  BorderPlacer(ToDoubleFunction<String> shareOf, boolean mayTurn) {
    this.shareOf = shareOf;
    this.mayTurn = mayTurn;
  }

  Partition place(Partition shape, List<Cell> cells) {
    return place(shape, Rectangle.EVERYWHERE, cells);
  }

  private Partition place(Partition shape, Rectangle area, List<Cell> cells) {
    if (!(shape instanceof Partition.Split split)) {
      return shape;
    }
    Border best = bestBorder(split, area, cells);
    Map<Boolean, List<Cell>> byIsLow =
        cells.stream()
            .collect(Collectors.partitioningBy(cell -> centreM(cell, best.axis) < best.atM));
    return new Partition.Split(
        best.axis,
        best.atM,
        place(split.low(), area.below(best.axis, best.atM), byIsLow.getOrDefault(true, List.of())),
        place(
            split.high(), area.from(best.axis, best.atM), byIsLow.getOrDefault(false, List.of())));
  }

  private Border bestBorder(Partition.Split split, Rectangle area, List<Cell> cells) {
    List<Border> borders = new ArrayList<>();
    for (Axis axis : mayTurn ? List.of(Axis.values()) : List.of(split.axis())) {
      if (!cells.isEmpty()) {
        addBorders(split, axis, area, cells, borders);
      }
    }
    if (borders.isEmpty()) {
      Partition.Split fresh =
          isInside(area, split.axis(), split.borderM())
              ? split
              : Partition.Split.of(area, split.low(), split.high());
      return new Border(fresh.axis(), fresh.borderM(), 0, Kind.UNMOVED, 0);
    }
    return borders.stream().min(BEST_FIRST).orElseThrow();
  }

  /** Adds a border for each gap between the rows of cells, and for each end. */
  private void addBorders(
      Partition.Split split, Axis axis, Rectangle area, List<Cell> cells, List<Border> borders) {
    TreeMap<Integer, Integer> rows = new TreeMap<>();
    cells.forEach(cell -> rows.merge(centreM(cell, axis), cell.getPlayers(), Integer::sum));
    int breadthM = rows.lastKey() - rows.firstKey();
    int halfCellM = LoadCounter.CELL_M / 2;
    int lowNames = split.low().names().size();
    int highNames = split.high().names().size();
    double lowShare = share(split.low());
    double bothShares = lowShare + share(split.high());
    double players = Load.playersIn(cells);
    double wanted = players * (bothShares > 0 ? lowShare / bothShares : 0.5);
    double fromM = Math.max(area.min(axis), rows.firstKey() - halfCellM - 2 * CLEARANCE_M);
    rows.put(
        (int) Math.min(area.max(axis), rows.lastKey() + halfCellM + 2 * CLEARANCE_M) + halfCellM,
        0);
    int below = 0;
    for (Map.Entry<Integer, Integer> row : rows.entrySet()) {
      double toM = row.getKey() - halfCellM;
      double excess = Math.max((below - wanted) / lowNames, (wanted - below) / highNames);
      double miss = excess * (lowNames + highNames) / players;
      boolean stays =
          !mayTurn
              && split.borderM() > fromM - halfCellM
              && split.borderM() <= row.getKey()
              && isInside(area, axis, split.borderM());
      int atM = stays ? split.borderM() : middleOf(fromM, toM);
      if (isInside(area, axis, atM)) {
        Kind kind =
            stays
                ? Kind.UNMOVED
                : atM % BlockKey.SIDE_M == 0 ? Kind.BETWEEN_BLOCKS : Kind.THROUGH_BLOCKS;
        borders.add(new Border(axis, atM, miss, kind, breadthM));
      }
      below += row.getValue();
      fromM = row.getKey() + halfCellM;
    }
  }

  private double share(Partition side) {
    return side.names().stream().mapToDouble(shareOf).sum();
  }

  /** The edge of a block if there is one in the gap, and otherwise of a cell. */
  private static int middleOf(double fromM, double toM) {
    double middleM = (fromM + toM) / 2;
    long blockEdgeM = Math.round(middleM / BlockKey.SIDE_M) * BlockKey.SIDE_M;
    return (int)
        (blockEdgeM >= fromM && blockEdgeM <= toM
            ? blockEdgeM
            : Math.round(middleM / LoadCounter.CELL_M) * LoadCounter.CELL_M);
  }

  private static boolean isInside(Rectangle area, Axis axis, int borderM) {
    return borderM > area.min(axis) && borderM < area.max(axis);
  }

  private static int centreM(Cell cell, Axis axis) {
    return (int) axis.of(cell.getXM(), cell.getZM());
  }
}
