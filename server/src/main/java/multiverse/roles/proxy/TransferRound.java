package multiverse.roles.proxy;

import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.messages.Member;

/**
 * Decides which of a proxy's players are asked, in one second, to go back to the proxy that their
 * OIDs hash to. The shards share it, and it is thread-safe.
 */
final class TransferRound {
  static final long PERIOD_MS = 1000;

  /** With every share this near the mean, any two are within 10% of each other. */
  private static final double EVEN_ENOUGH = 0.04;

  private static final int LEAST_PACE = 20;
  private static final double PACE_SHARE = 0.01;

  /** A proxy that is asked for players must have room for this many rounds of everyone's. */
  private static final int ROUNDS_OF_ROOM = 3;

  private final List<Member> proxies;
  private final Member own;
  private final int neededPlaces;
  private final AtomicInteger turns;

  private TransferRound(List<Member> proxies, Member own, int mostPlayers) {
    this.proxies = proxies;
    this.own = own;
    turns = new AtomicInteger(pace(own.getPlayers()));
    neededPlaces = ROUNDS_OF_ROOM * (proxies.size() - 1) * pace(mostPlayers);
  }

  /** Empty if the shares are even, or this proxy is not among those that serve. */
  static Optional<TransferRound> among(List<Member> serving, String ownId) {
    IntSummaryStatistics players =
        serving.stream().mapToInt(Member::getPlayers).summaryStatistics();
    boolean even =
        players.getMax() <= (1 + EVEN_ENOUGH) * players.getAverage()
            && players.getMin() >= (1 - EVEN_ENOUGH) * players.getAverage();
    return serving.stream()
        .filter(proxy -> !even && proxy.getId().equals(ownId))
        .findAny()
        .map(own -> new TransferRound(serving, own, players.getMax()));
  }

  /** True if that player is to be asked now. Nobody is sent to a fuller proxy, or into a queue. */
  boolean tryTake(long oid) {
    if (turns.get() <= 0) {
      return false;
    }
    Member home = MemberIds.pick(proxies, oid);
    return home.getPlayers() < own.getPlayers() - 1
        && home.getFreePlaces() >= neededPlaces
        && turns.getAndDecrement() > 0;
  }

  private static int pace(int players) {
    return Math.max(LEAST_PACE, (int) (PACE_SHARE * players));
  }
}
