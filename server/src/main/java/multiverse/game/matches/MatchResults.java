package multiverse.game.matches;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import multiverse.game.changes.ChangeTable;
import multiverse.game.changes.Locks;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.Ledger;
import multiverse.game.hooks.Declined;
import multiverse.protocol.Goods;
import multiverse.protocol.MatchInfo;
import multiverse.protocol.MatchResult;
import org.jdbi.v3.core.Handle;

/**
 * Ends matches. The result and its rewards are one transaction, so each is paid exactly once.
 * Whoever commits it then hints at the change.
 */
public final class MatchResults {
  public static final int DRAW = 0;

  private static final int ABANDONED = -1;

  private final Handle db;
  private final Catalogue catalogue;
  private final long nowMs;

  public MatchResults(Handle db, Catalogue catalogue, long nowMs) {
    this.db = db;
    this.catalogue = catalogue;
    this.nowMs = nowMs;
  }

  /** A caller that ends several matches takes these first, all at once. A roster only shrinks. */
  public Set<Long> locksFor(Collection<Long> matches) {
    Set<Long> ids = new HashSet<>();
    for (long id : matches) {
      ids.add(Locks.named("match " + id));
      ids.addAll(SeatTable.playing(db, id).keySet());
    }
    return ids;
  }

  public Set<Long> locksForForfeit(Collection<Long> oids) {
    Set<Long> ids = locksFor(byMatch(oids).keySet());
    ids.addAll(oids);
    return ids;
  }

  /** Returns false if it had ended that way already. Throws Declined, and then changes nothing. */
  public boolean decide(long id, ToIntFunction<MatchInfo> winningTeam) {
    MatchTable.Row match = lock(id).orElseThrow(() -> new Declined("There is no such match"));
    int winner = winningTeam.applyAsInt(match.info());
    int teams = match.info().getMode().getTeams();
    if (winner < DRAW || winner > teams) {
      throw new Declined("The winner is a team from 1 to " + teams + ", or 0 for a draw");
    }
    if (match.winner() != null && match.winner() != winner) {
      throw new Declined("The match has ended already, with another result");
    }
    return end(match, winner);
  }

  /** Returns false if it has ended already. */
  public boolean callTime(long id) {
    return lock(id).map(match -> end(match, DRAW)).orElse(false);
  }

  /** Ends it without rewards. Returns false if it has ended already. */
  public boolean abandon(long id) {
    return lock(id).map(match -> end(match, ABANDONED)).orElse(false);
  }

  /**
   * Sends players back without a reward, unless their match's time is up. The rest play on while
   * more than one team is left, or in a match of one team.
   */
  public void forfeit(Collection<Long> oids) {
    Locks.takeAllOf(db, () -> locksForForfeit(oids));
    byMatch(oids)
        .forEach(
            (id, leavers) -> MatchTable.find(db, id).ifPresent(match -> forfeit(match, leavers)));
  }

  private Optional<MatchTable.Row> lock(long id) {
    Locks.takeAllOf(db, () -> locksFor(List.of(id)));
    return MatchTable.find(db, id);
  }

  private Map<Long, List<Long>> byMatch(Collection<Long> oids) {
    Map<Long, List<Long>> leaversByMatch = new TreeMap<>();
    for (long oid : oids) {
      SeatTable.matchPlayedBy(db, oid)
          .ifPresent(
              id -> leaversByMatch.computeIfAbsent(id, unused -> new ArrayList<>()).add(oid));
    }
    return leaversByMatch;
  }

  private void forfeit(MatchTable.Row match, List<Long> leavers) {
    MatchInfo before = match.info();
    if (nowMs >= before.getDeadlineMs()) {
      end(match, DRAW);
      return;
    }
    // A leaver keeps the roster that has it, by which it knows its team.
    MatchResult left =
        MatchResult.newBuilder().setOutcome(MatchResult.Outcome.LEFT).setMatch(before).build();
    ChangeTable.mark(db, SeatTable.SUBJECT, SeatTable.playing(db, before.getId()).keySet());
    leavers.forEach(oid -> SeatTable.setResult(db, oid, left));
    Map<Long, Integer> teams = SeatTable.playing(db, before.getId());
    MatchInfo.Builder after = before.toBuilder().clearPlayers();
    before.getPlayersList().stream()
        .filter(player -> teams.containsKey(player.getOid()))
        .forEach(after::addPlayers);
    MatchTable.update(db, after.build());
    Set<Integer> present = Set.copyOf(teams.values());
    if (present.size() == 1 && before.getMode().getTeams() > 1) {
      end(match, present.iterator().next());
    }
  }

  private boolean end(MatchTable.Row match, int winner) {
    if (match.winner() != null) {
      return false;
    }
    MatchInfo info = match.info();
    MatchTable.end(db, info.getId(), winner, nowMs);
    Map<Long, Integer> teams = SeatTable.playing(db, info.getId());
    teams.forEach(
        (oid, team) -> SeatTable.setResult(db, oid, pay(info, oid, outcome(team, winner))));
    ChangeTable.mark(db, SeatTable.SUBJECT, teams.keySet());
    return true;
  }

  private MatchResult pay(MatchInfo match, long oid, MatchResult.Outcome outcome) {
    Goods.Builder reward = Goods.newBuilder();
    add(reward, match.getMode().getReward());
    if (outcome == MatchResult.Outcome.WON) {
      add(reward, match.getMode().getWinnerReward());
    }
    MatchResult.Builder result = MatchResult.newBuilder().setOutcome(outcome);
    if (outcome != MatchResult.Outcome.ABANDONED
        && (reward.getCoins() > 0 || reward.getItemsCount() > 0)
        && Ledger.grant(db, catalogue, oid, "match:" + match.getId(), reward.build(), nowMs)
                .status()
            != Ledger.Status.REFUSED) {
      result.setReward(reward);
    }
    return result.build();
  }

  /** A reload may have taken an item away, which should not cost the rest of the reward. */
  private void add(Goods.Builder sum, Goods more) {
    sum.setCoins(sum.getCoins() + more.getCoins());
    Maps.filterKeys(
            more.getItemsMap(),
            item -> catalogue.items().containsKey(item) && !catalogue.item(item).getUnique())
        .forEach((item, count) -> sum.putItems(item, sum.getItemsOrDefault(item, 0) + count));
  }

  private static MatchResult.Outcome outcome(int team, int winner) {
    return switch (winner) {
      case ABANDONED -> MatchResult.Outcome.ABANDONED;
      case DRAW -> MatchResult.Outcome.DRAW;
      default -> team == winner ? MatchResult.Outcome.WON : MatchResult.Outcome.LOST;
    };
  }
}
