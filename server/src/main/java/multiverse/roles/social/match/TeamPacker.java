package multiverse.roles.social.match;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import multiverse.game.matches.QueueTable.Booking;

/**
 * Packs one mode's queue into full teams without splitting a party. It takes whoever has waited
 * longest, and goes back on that choice only if the match cannot be filled around it.
 */
final class TeamPacker {
  /** Bounds the search when no lineup exists, which is the costly case. */
  private static final int MAX_DEAD_ENDS = 20_000;

  private final int teamSize;
  private final int matchSize;
  private final Map<Integer, Deque<Booking>> waitingBySize = new TreeMap<>();
  private final Deque<Booking> picked = new ArrayDeque<>();
  private final Set<List<Integer>> deadEnds = new HashSet<>();

  /** The queue is oldest first. */
  TeamPacker(List<Booking> queue, int teamSize, int teams) {
    this.teamSize = teamSize;
    matchSize = teamSize * teams;
    for (Booking booking : queue) {
      waitingBySize.computeIfAbsent(booking.oids().size(), size -> new ArrayDeque<>()).add(booking);
    }
  }

  /** The parties of one more match, team after team. Empty if none can be filled. */
  List<Booking> next() {
    picked.clear();
    deadEnds.clear();
    return fill(0) ? List.copyOf(picked) : List.of();
  }

  private boolean fill(int seatsTaken) {
    if (seatsTaken == matchSize) {
      return true;
    }
    // Parties of one size are alike, so the rest of the search depends only on these counts.
    List<Integer> remaining = waitingBySize.values().stream().map(Deque::size).toList();
    if (deadEnds.size() >= MAX_DEAD_ENDS || deadEnds.contains(remaining)) {
      return false;
    }
    for (Deque<Booking> line : linesThatFit(teamSize - seatsTaken % teamSize)) {
      Booking party = line.removeFirst();
      picked.addLast(party);
      if (fill(seatsTaken + party.oids().size())) {
        return true;
      }
      line.addFirst(picked.removeLast());
    }
    deadEnds.add(remaining);
    return false;
  }

  private List<Deque<Booking>> linesThatFit(int seats) {
    return waitingBySize.values().stream()
        .filter(line -> !line.isEmpty() && line.getFirst().oids().size() <= seats)
        .sorted(Comparator.comparingLong(line -> line.getFirst().ticket()))
        .toList();
  }
}
