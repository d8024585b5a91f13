package multiverse.cluster.territory;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import multiverse.cluster.messages.LoadReport.Cell;

/**
 * Works out a territory that shares a load evenly. It drafts a few, and of those that are even
 * enough takes the one that should cause the fewest hand-offs.
 */
final class Planner {
  /** A draft is even enough if its peak is within these factors of the best, and of the mean. */
  private static final double NEAR_BEST = 1.08;

  private static final double EVEN_RATIO = 1.15;

  /** A player who must be handed off once costs less than one who stays beside a border. */
  private static final double HAND_OFF_COST = 0.25;

  private final Territory current;
  private final Load load;
  private final List<Load> earlier;
  private final List<String> names;
  private final double players;

  /**
   * A draft that would have served the {@code earlier} loads too is preferred. So a crowd that
   * moves to and fro gets borders that run along its way.
   */
  Planner(Territory current, Load load, List<Load> earlier) {
    this.current = current;
    this.load = load;
    this.earlier = earlier;
    names = current.partition().names();
    players = Math.max(1, load.playersUnder(current).size());
  }

  Territory plan() {
    InstancePlacer instances = new InstancePlacer(current, load, players / names.size());
    instances.spread(HashMultiset.create());
    ToDoubleFunction<String> shares = sharesOfMainWorld(instances.playersByName());
    BorderPlacer moving = new BorderPlacer(shares, false);
    List<Territory> drafts =
        Stream.of(
                current.partition(),
                named(new BorderPlacer(name -> 1, true).place(strips(Axis.X, names), load.cells())),
                named(evenly(strips(Axis.X, names))),
                named(evenly(strips(Axis.Z, names))))
            .map(shape -> withInstances(moving.place(shape, load.cells())))
            .toList();
    int bestPeak = drafts.stream().mapToInt(this::peak).min().orElseThrow();
    double evenEnough = Math.min(NEAR_BEST * bestPeak, EVEN_RATIO * players / names.size());
    return drafts.stream()
        .filter(draft -> peak(draft) <= Math.max(bestPeak, evenEnough))
        .map(draft -> Map.entry(draft, cost(draft)))
        .min(Map.Entry.comparingByValue())
        .orElseThrow()
        .getKey();
  }

  private int peak(Territory draft) {
    return Load.peak(load.playersUnder(draft));
  }

  private Partition evenly(Partition shape) {
    return new BorderPlacer(name -> 1, false).place(shape, load.cells());
  }

  /** Fills each name up to one level, above the players of its instances. */
  private ToDoubleFunction<String> sharesOfMainWorld(Multiset<String> inInstances) {
    double rest = players;
    int sharers = names.size();
    for (Multiset.Entry<String> most : Multisets.copyHighestCountFirst(inInstances).entrySet()) {
      if (sharers > 1 && most.getCount() > rest / sharers) {
        rest -= most.getCount();
        sharers--;
      }
    }
    double level = rest / sharers;
    return name -> Math.max(0, level - inInstances.count(name));
  }

  private Territory withInstances(Partition partition) {
    InstancePlacer instances = new InstancePlacer(current, load, players / names.size());
    instances.spread(HashMultiset.create());
    // The main world may not divide as it should, as when many stand in one cell.
    instances.spread(load.mainWorldPlayersUnder(partition));
    return new Territory(
        current.toWire().toBuilder()
            .setAssignment(
                current.assignment().toBuilder()
                    .setTerrain(partition.toWire())
                    .clearInstances()
                    .putAllInstances(instances.listed())
                    .setRebalances(current.assignment().getRebalances() + 1))
            .build());
  }

  /** Gives each rectangle to a name that has many of its players already. */
  private Partition named(Partition draft) {
    Multiset<Map.Entry<String, String>> common = LinkedHashMultiset.create();
    for (Cell cell : load.cells()) {
      common.add(
          Map.entry(nameOf(cell, draft), nameOf(cell, current.partition())), cell.getPlayers());
    }
    Map<String, String> newNames = new HashMap<>();
    List<String> unused = new ArrayList<>(names);
    for (Map.Entry<String, String> pair : Multisets.copyHighestCountFirst(common).elementSet()) {
      if (!newNames.containsKey(pair.getKey()) && unused.remove(pair.getValue())) {
        newNames.put(pair.getKey(), pair.getValue());
      }
    }
    draft.names().forEach(name -> newNames.computeIfAbsent(name, any -> unused.remove(0)));
    return draft.renamed(name -> Objects.requireNonNull(newNames.get(name)));
  }

  private double cost(Territory draft) {
    Map<String, Rectangle> rectangles = draft.partition().rectangles();
    double handOffs = 0;
    for (Cell cell : load.cells()) {
      String name = nameOf(cell, draft.partition());
      Rectangle area = Objects.requireNonNull(rectangles.get(name));
      if (!area.holds(cell.getXM(), cell.getZM(), -LoadCounter.CELL_M)) {
        handOffs += cell.getPlayers();
      }
      if (!name.equals(nameOf(cell, current.partition()))) {
        handOffs += HAND_OFF_COST * cell.getPlayers();
      }
    }
    double earlierRatio =
        earlier.stream()
            .map(past -> past.mainWorldPlayersUnder(draft.partition()))
            .mapToDouble(
                counts -> Load.peak(counts) * names.size() / Math.max(players, counts.size()))
            .average()
            .orElse(0);
    return handOffs / players + earlierRatio;
  }

  private static String nameOf(Cell cell, Partition partition) {
    return partition.nameAt(cell.getXM(), cell.getZM());
  }

  /** A tree of even depth, whose borders have yet to be placed. */
  private static Partition strips(Axis axis, List<String> names) {
    int half = names.size() / 2;
    return half == 0
        ? new Partition.Leaf(names.get(0))
        : new Partition.Split(
            axis,
            0,
            strips(axis, names.subList(0, half)),
            strips(axis, names.subList(half, names.size())));
  }
}
