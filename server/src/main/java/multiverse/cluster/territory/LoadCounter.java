package multiverse.cluster.territory;

import java.util.LinkedHashMap;
import java.util.Map;
import multiverse.cluster.messages.LoadReport;

/** Counts one world manager's players by place, for a report of limited size. */
public final class LoadCounter {
  /** The side of a cell. Borders that follow the load run between cells. */
  static final int CELL_M = 32;

  static final int MAX_CELLS = 1000;

  private record Square(int column, int row, int doublings) {}

  private final Map<Square, LoadReport.Cell.Builder> cells = new LinkedHashMap<>();
  private final LoadReport.Builder report = LoadReport.newBuilder();
  private int inMainWorld;

  public void addPlayer(long instance, double xM, double zM) {
    if (instance != 0) {
      report.putPlayersByInstance(instance, report.getPlayersByInstanceOrDefault(instance, 0) + 1);
      return;
    }
    inMainWorld++;
    Square square = new Square((int) Math.floor(xM / CELL_M), (int) Math.floor(zM / CELL_M), 0);
    LoadReport.Cell.Builder cell =
        cells.computeIfAbsent(
            square,
            unused ->
                LoadReport.Cell.newBuilder()
                    .setXM(square.column * CELL_M + CELL_M / 2)
                    .setZM(square.row * CELL_M + CELL_M / 2));
    cell.setPlayers(cell.getPlayers() + 1);
  }

  /** Call it once. */
  public LoadReport toReport(String managerId) {
    while (cells.size() > MAX_CELLS) {
      mergeLightCells();
    }
    cells.values().forEach(report::addCells);
    return report.setManager(managerId).build();
  }

  /** One cell stands for its light neighbours, so that a dense crowd keeps its detail. */
  private void mergeLightCells() {
    Map<Square, LoadReport.Cell.Builder> finer = new LinkedHashMap<>(cells);
    cells.clear();
    finer.forEach(
        (square, cell) ->
            cells.merge(
                (long) cell.getPlayers() * MAX_CELLS >= 2L * inMainWorld
                    ? square
                    : new Square(square.column >> 1, square.row >> 1, square.doublings + 1),
                cell,
                (kept, other) -> kept.setPlayers(kept.getPlayers() + other.getPlayers())));
  }
}
