package multiverse.simpleclient.check;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import multiverse.geometry.Motion;
import multiverse.geometry.Route;
import multiverse.geometry.Trajectory;
import multiverse.protocol.Census;
import multiverse.protocol.EntityKind;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.measure.Names;
import multiverse.wire.PerceptionReader.Seen;
import org.jspecify.annotations.Nullable;

/**
 * Checks the mobs and strangers in a bot's view against the world managers' word. A census and the
 * view travel separately, so an entity counts only if it is wrong in two censuses running.
 */
final class CensusCheck {
  private static final int TICKS_PER_CENSUS = 2;

  /** The time that a finding rests on. */
  static final long SPAN_MS = (TICKS_PER_CENSUS + 1) * Inspector.WINDOW_MS;

  /** The most bots of a process that ask, so that checking adds no load worth noting. */
  private static final int MAX_ASKERS = 5;

  private static final long MOMENT_MS = 50;

  /** An entity that has left the view and come back is another Seen, and so another finding. */
  private record Finding(Fault fault, @Nullable Seen seen) {}

  private final Bot bot;
  private final Ledger ledger;
  private final Long2ObjectMap<Seen> view;
  private final BiConsumer<Fault, Long> onFault;
  private Map<Long, Finding> wrongBefore = Map.of();
  private boolean asking;
  private int ticks;

  CensusCheck(Bot bot, Ledger ledger, Long2ObjectMap<Seen> view, BiConsumer<Fault, Long> onFault) {
    this.bot = bot;
    this.ledger = ledger;
    this.view = view;
    this.onFault = onFault;
  }

  void forget() {
    wrongBefore = Map.of();
  }

  void tick() {
    if (asking
        || !ledger.asksForCensus
        || ticks++ % TICKS_PER_CENSUS != 0
        || ledger.inspectors().stream().filter(other -> other.botId() < bot.id()).count()
            >= MAX_ASKERS) {
      return;
    }
    asking = true;
    bot.census()
        .whenComplete(
            (census, failure) -> {
              asking = false;
              if (census != null && bot.hasCompleteView() && ledger.isChecking()) {
                compare(census);
              } else {
                forget();
              }
            });
  }

  private void compare(Census census) {
    Map<Long, Trajectory> truths = new HashMap<>();
    census
        .getEntriesList()
        .forEach(
            entry ->
                truths.put(
                    entry.getOid(),
                    entry.hasPath()
                        ? Route.fromWire(entry.getPath())
                        : Motion.fromWire(entry.getMotion())));
    Set<Long> strangers = new HashSet<>(truths.keySet());
    view.values().stream()
        .filter(seen -> seen.appearance().getKind() != EntityKind.STRUCTURE)
        .forEach(seen -> strangers.add(seen.oid()));
    strangers.removeIf(ledger.tracks::containsKey);
    Map<Long, Finding> wrong = new HashMap<>();
    for (long oid : strangers) {
      Seen seen = view.get(oid);
      Fault fault = faultThroughout(truths.get(oid), seen == null ? null : seen.trajectory());
      if (fault != null) {
        Finding finding = new Finding(fault, seen);
        wrong.put(oid, finding);
        if (finding.equals(wrongBefore.get(oid))) {
          onFault.accept(fault, oid);
        }
      }
    }
    wrongBefore = wrong;
    bot.loop().meter().count(Names.CENSUS_CHECKS);
  }

  /**
   * A census tells nothing of the time before a trajectory began, so a recent change is passed
   * over.
   */
  private @Nullable Fault faultThroughout(@Nullable Trajectory truth, @Nullable Trajectory seen) {
    long nowMs = bot.loop().nowMs();
    long fromMs = nowMs - Inspector.WINDOW_MS;
    if (truth != null && (truth.startMs() > fromMs || (seen != null && seen.startMs() > fromMs))) {
      return null;
    }
    Track self = Objects.requireNonNull(ledger.tracks.get(bot.oid()));
    Fault fault = null;
    for (long timeMs = fromMs; timeMs <= nowMs; timeMs += MOMENT_MS) {
      Motion observer = self.at(timeMs).motion;
      fault =
          observer == null
              ? null
              : Fault.at(timeMs, observer, bot.welcome().getPerceiverRangeM(), truth, seen);
      if (fault == null) {
        break;
      }
    }
    return fault;
  }
}
