package multiverse.cluster.territory;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Moves whole instances from the world managers that have too many players to those with few. */
final class InstancePlacer {
  /** The most instances that an assignment lists. It is announced each second. */
  static final int MAX_LISTED = 1000;

  /** A world manager keeps its instances unless it has this many times the mean. */
  private static final double KEPT_RATIO = 1.05;

  private final Territory current;
  private final List<String> names;
  private final double meanPlayers;
  private final List<Map.Entry<Long, Integer>> largestFirst;

  /** The instances that are not with the name that their id hashes to. */
  private final Map<Long, String> listed = new TreeMap<>();

  /** Instances without players go back to their hashed names, which keeps the list short. */
  InstancePlacer(Territory current, Load load, double meanPlayers) {
    this.current = current;
    this.meanPlayers = meanPlayers;
    names = current.partition().names();
    largestFirst =
        load.playersByInstance().entrySet().stream()
            .sorted(Map.Entry.<Long, Integer>comparingByValue().reversed())
            .toList();
    largestFirst.forEach(
        instance -> assign(instance.getKey(), current.nameForInstance(instance.getKey())));
  }

  /** {@code inMainWorld} has the players that each name has besides those of its instances. */
  void spread(Multiset<String> inMainWorld) {
    Multiset<String> players = playersByName();
    inMainWorld.forEachEntry(players::add);
    for (Map.Entry<Long, Integer> instance : largestFirst) {
      String from = nameOf(instance.getKey());
      String to = Collections.min(names, Comparator.comparingInt(players::count));
      if (players.count(from) > KEPT_RATIO * meanPlayers
          && players.count(to) + instance.getValue() < players.count(from)
          && (listed.size() < MAX_LISTED || listed.containsKey(instance.getKey()))) {
        players.remove(from, instance.getValue());
        players.add(to, instance.getValue());
        assign(instance.getKey(), to);
      }
    }
  }

  Multiset<String> playersByName() {
    Multiset<String> players = HashMultiset.create();
    largestFirst.forEach(instance -> players.add(nameOf(instance.getKey()), instance.getValue()));
    return players;
  }

  Map<Long, String> listed() {
    return listed;
  }

  private String nameOf(long instance) {
    String name = listed.get(instance);
    return name == null ? current.hashedNameFor(instance) : name;
  }

  private void assign(long instance, String name) {
    if (name.equals(current.hashedNameFor(instance))) {
      listed.remove(instance);
    } else {
      listed.put(instance, name);
    }
  }
}
