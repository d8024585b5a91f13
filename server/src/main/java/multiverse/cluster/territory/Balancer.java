package multiverse.cluster.territory;

import com.google.common.collect.EvictingQueue;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import multiverse.cluster.messages.LoadReport;

/**
 * Decides when the territory should follow the load. Its time is counted in rounds, in each of
 * which every world manager reports its players.
 */
public final class Balancer {
  /** The rounds from one change to the next, at the least. */
  public static final int ROUNDS_PER_INTERVAL = 15;

  /** A world manager with more than this many times the mean is overloaded. */
  private static final double OVERLOAD_RATIO = 1.2;

  /** The rounds for which an overload must last. */
  private static final int PATIENCE_ROUNDS = 5;

  /** An overload must show in the average of these, which evens out the comings and goings. */
  private static final int AVERAGED_ROUNDS = 20;

  /** A change must take this many players off the overloaded, and a twentieth of the busiest's. */
  private static final int MIN_GAIN_PLAYERS = 2;

  private static final double MIN_GAIN_SHARE = 0.05;

  /**
   * As n players mill about, a count wavers by about √n. A gain within this many times that may be
   * chance, and gone before the hand-offs are over.
   */
  private static final double CHANCE_GAIN_ROOTS = 3;

  /** Such a gain is taken only if the average is this near to the promised 1.3 times the mean. */
  private static final double URGENT_RATIO = 1.28;

  private static final int REPORT_LIFETIME_ROUNDS = 3;
  private static final int REMEMBERED_LOADS = 20;
  private static final int ROUNDS_PER_REMEMBERED_LOAD = 3;

  private record Heard(LoadReport report, long round) {}

  private final Map<String, Heard> reports = new HashMap<>();
  private final Queue<Load> earlier = EvictingQueue.create(REMEMBERED_LOADS);

  /** The players of each name, in the rounds since the territory last changed. */
  private final Queue<Multiset<String>> recent = EvictingQueue.create(AVERAGED_ROUNDS);

  private Territory territory = Territory.NONE;
  private long round;
  private long earliestChangeRound;

  /** Goes up in a round with an overload, and down in one without. */
  private int overloadedRounds;

  public void hear(LoadReport report) {
    reports.put(report.getManager(), new Heard(report, round));
  }

  public void onTerritoryChange(Territory next) {
    if (!next.holders().equals(territory.holders())) {
      earliestChangeRound = round;
    } else if (next.assignment().getRebalances() != territory.assignment().getRebalances()) {
      earliestChangeRound = round + ROUNDS_PER_INTERVAL;
    }
    territory = next;
    recent.clear();
    overloadedRounds = 0;
  }

  /** Returns a better territory, if one is due and this is the world manager that proposes them. */
  public Optional<Territory> runRound(String managerId) {
    round++;
    reports.values().removeIf(heard -> round - heard.round > REPORT_LIFETIME_ROUNDS);
    List<String> holders = territory.holders();
    if (holders.size() < 2
        || !holders.get(0).equals(managerId)
        || territory.assignment().getPaused()
        || !reports.keySet().containsAll(holders)) {
      return Optional.empty();
    }
    Load load =
        Load.of(
            territory.managers().stream()
                .filter(reports::containsKey)
                .map(reports::get)
                .map(Heard::report)
                .toList());
    if (round % ROUNDS_PER_REMEMBERED_LOAD == 0) {
      earlier.add(load);
    }
    Multiset<String> players = load.playersUnder(territory);
    recent.add(players);
    overloadedRounds =
        isOverloaded(players)
            ? Math.min(PATIENCE_ROUNDS, overloadedRounds + 1)
            : Math.max(0, overloadedRounds - 1);
    if (overloadedRounds < PATIENCE_ROUNDS
        || round < earliestChangeRound
        || !isOverloaded(recentSum())) {
      return Optional.empty();
    }
    overloadedRounds = 0;
    Territory planned = new Planner(territory, load, new ArrayList<>(earlier)).plan();
    return isWorthwhile(players, load.playersUnder(planned))
        ? Optional.of(planned)
        : Optional.empty();
  }

  /** The busiest may have what cannot be divided, which must not keep the others overloaded. */
  private boolean isWorthwhile(Multiset<String> before, Multiset<String> after) {
    double leastGain = Math.max(MIN_GAIN_PLAYERS, MIN_GAIN_SHARE * Load.peak(before));
    int gain = Load.peak(before) - Load.peak(after);
    Multiset<String> sum = recentSum();
    double neededGain =
        Load.peak(sum) > URGENT_RATIO * mean(sum)
            ? leastGain
            : Math.max(leastGain, CHANCE_GAIN_ROOTS * Math.sqrt(Load.peak(before)));
    return gain >= neededGain
        || (gain > -leastGain && excess(before) - excess(after) >= neededGain);
  }

  /** The players that the overloaded have too many, in all. */
  private double excess(Multiset<String> players) {
    double limit = overloadLimit(players);
    return players.entrySet().stream()
        .mapToDouble(name -> Math.max(0, name.getCount() - limit))
        .sum();
  }

  private Multiset<String> recentSum() {
    Multiset<String> sum = HashMultiset.create();
    recent.forEach(players -> players.forEachEntry(sum::add));
    return sum;
  }

  private boolean isOverloaded(Multiset<String> players) {
    return Load.peak(players) > overloadLimit(players);
  }

  private double overloadLimit(Multiset<String> players) {
    return OVERLOAD_RATIO * mean(players);
  }

  private double mean(Multiset<String> players) {
    return (double) players.size() / territory.holders().size();
  }
}
