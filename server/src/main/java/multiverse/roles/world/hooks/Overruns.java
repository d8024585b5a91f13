package multiverse.roles.world.hooks;

import java.util.HashMap;
import java.util.Map;
import multiverse.game.hooks.Hook;
import multiverse.time.Clock;
import multiverse.time.TokenBucket;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a hook that keeps overrunning is skipped, since each overrun stalls the world
 * manager. A player who causes overruns loses only its own turns.
 */
final class Overruns {
  private static final double BURST = 3;
  private static final double PER_S = 0.1;

  /** A hook that overruns for this many players in a row, and works for none, is itself broken. */
  private static final double PLAYERS_BURST = 10;

  /** All that no player has caused shares the OID 0. */
  private record Cause(Hook hook, long playerOid) {}

  private final Clock clock;
  private final Map<Cause, TokenBucket> byCause = new HashMap<>();
  private final Map<Hook, TokenBucket> byHook = new HashMap<>();

  Overruns(Clock clock) {
    this.clock = clock;
  }

  boolean allows(Hook hook, long playerOid) {
    return byCause.isEmpty()
        || (hasTurn(byCause.get(new Cause(hook, playerOid))) && hasTurn(byHook.get(hook)));
  }

  void noteOverrun(Hook hook, long playerOid) {
    long nowMs = clock.nowMs();
    Cause cause = new Cause(hook, playerOid);
    if (!byCause.containsKey(cause)) {
      byHook.computeIfAbsent(hook, unused -> new TokenBucket(PER_S, PLAYERS_BURST, nowMs)).take(1);
    }
    byCause.computeIfAbsent(cause, unused -> new TokenBucket(PER_S, BURST, nowMs)).take(1);
  }

  void noteSuccess(Hook hook) {
    byHook.remove(hook);
  }

  /** Forgets those who have earned all their turns back. */
  void sweep() {
    long nowMs = clock.nowMs();
    byCause.values().removeIf(turns -> turns.available(nowMs) >= BURST);
  }

  void clear() {
    byCause.clear();
    byHook.clear();
  }

  private boolean hasTurn(@Nullable TokenBucket turns) {
    return turns == null || turns.available(clock.nowMs()) >= 1;
  }
}
