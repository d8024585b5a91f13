package multiverse.cluster.territory;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import multiverse.cluster.messages.LoadReport;

/** Where all the world's players are at one time. */
record Load(List<LoadReport.Cell> cells, Map<Long, Integer> playersByInstance) {
  static Load of(Collection<LoadReport> reports) {
    Map<Long, Integer> byInstance = new TreeMap<>();
    for (LoadReport report : reports) {
      report
          .getPlayersByInstanceMap()
          .forEach((id, players) -> byInstance.merge(id, players, Integer::sum));
    }
    return new Load(
        reports.stream().flatMap(report -> report.getCellsList().stream()).toList(), byInstance);
  }

  static int playersIn(List<LoadReport.Cell> cells) {
    return cells.stream().mapToInt(LoadReport.Cell::getPlayers).sum();
  }

  /** The count of the name that has the most. */
  static int peak(Multiset<String> players) {
    return players.entrySet().stream().mapToInt(Multiset.Entry::getCount).max().orElse(0);
  }

  /** How many players each world manager's name would have. */
  Multiset<String> playersUnder(Territory territory) {
    Multiset<String> players = mainWorldPlayersUnder(territory.partition());
    playersByInstance.forEach((id, count) -> players.add(territory.nameForInstance(id), count));
    return players;
  }

  Multiset<String> mainWorldPlayersUnder(Partition partition) {
    Multiset<String> players = HashMultiset.create();
    cells.forEach(
        cell -> players.add(partition.nameAt(cell.getXM(), cell.getZM()), cell.getPlayers()));
    return players;
  }
}
