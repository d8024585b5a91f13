package multiverse.simpleclient.checker;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import multiverse.geometry.Motion;
import multiverse.geometry.Route;
import multiverse.geometry.Trajectory;
import multiverse.protocol.Census;
import multiverse.protocol.EntityKind;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.measure.Names;
import multiverse.wire.Digests;
import multiverse.wire.PerceptionReader.Seen;
import org.jspecify.annotations.Nullable;

/**
 * Checks the mobs and strangers in a bot's view against the world managers' word. A census and the
 * view travel separately, so an entity counts only if it is wrong in two censuses running.
 */
final class CensusCheck {
  private static final int TICKS_PER_CENSUS = 2;

  /** The time that a finding rests on. */
  private static final long SPAN_MS = (TICKS_PER_CENSUS + 1) * BotChecker.WINDOW_MS;

  /**
   * The most bots of a process that ask at one time, so that checking adds no load worth noting.
   */
  private static final int MAX_ASKERS = 5;

  private static final long ASKING_TURN_MS = 10_000;

  /**
   * Findings are the same only for the very same basis. An entity that has left the view and come
   * back is another Seen, and one whose properties have changed has another Appearance.
   */
  private record Finding(Fault fault, @Nullable Object basis) {
    @SuppressWarnings("ReferenceEquality")
    boolean repeats(@Nullable Finding earlier) {
      return earlier != null && earlier.fault == fault && earlier.basis == basis;
    }
  }

  private final Bot bot;
  private final GroundTruth groundTruth;
  private final Track self;
  private final Long2ObjectMap<Seen> view;
  private final Consumer<PendingMismatch> onMismatch;
  private Map<Long, Finding> wrongBefore = Map.of();
  private boolean asking;
  private boolean answerIsStale;
  private int ticks;

  CensusCheck(
      Bot bot,
      GroundTruth groundTruth,
      Track self,
      Long2ObjectMap<Seen> view,
      Consumer<PendingMismatch> onMismatch) {
    this.bot = bot;
    this.groundTruth = groundTruth;
    this.self = self;
    this.view = view;
    this.onMismatch = onMismatch;
  }

  void forget() {
    wrongBefore = Map.of();
    answerIsStale = true;
  }

  void tick() {
    if (asking || !groundTruth.asksForCensus || ticks++ % TICKS_PER_CENSUS != 0) {
      return;
    }
    if (!isItsTurn()) {
      forget();
      return;
    }
    asking = true;
    answerIsStale = false;
    bot.census()
        .whenComplete(
            (census, failure) -> {
              asking = false;
              if (census != null && !answerIsStale && groundTruth.isChecking()) {
                compare(census);
              } else {
                forget();
              }
            });
  }

  private boolean isItsTurn() {
    List<BotChecker> observers =
        groundTruth.checkers().stream().filter(BotChecker::observesThroughout).toList();
    long rank = observers.stream().filter(other -> other.botId() < bot.id()).count();
    long firstRank = bot.loop().nowMs() / ASKING_TURN_MS * MAX_ASKERS;
    return Math.floorMod(rank - firstRank, observers.size()) < MAX_ASKERS;
  }

  private void compare(Census census) {
    Map<Long, Census.Entry> truths = new HashMap<>();
    census.getEntriesList().forEach(entry -> truths.put(entry.getOid(), entry));
    Set<Long> strangers = new HashSet<>(truths.keySet());
    view.values().stream()
        .filter(seen -> seen.appearance().getKind() != EntityKind.STRUCTURE)
        .forEach(seen -> strangers.add(seen.oid()));
    long nowMs = bot.loop().nowMs();
    // Of this process's bots, only the moment at which one is out of the world is not known.
    strangers.removeIf(
        oid -> {
          Track track = groundTruth.tracks.get(oid);
          return track != null && (truths.containsKey(oid) || track.latest().dueOutMs > nowMs);
        });
    Map<Long, Finding> wrong = new HashMap<>();
    for (long oid : strangers) {
      Finding finding = examine(truths.get(oid), view.get(oid), nowMs);
      if (finding != null) {
        wrong.put(oid, finding);
        if (finding.repeats(wrongBefore.get(oid))) {
          onMismatch.accept(
              new PendingMismatch(
                  oid,
                  groundTruth.tracks.get(oid),
                  self,
                  nowMs - SPAN_MS,
                  nowMs,
                  finding::fault,
                  "by a census"));
        }
      }
    }
    wrongBefore = wrong;
    bot.loop().meter().count(Names.CENSUS_CHECKS);
  }

  private @Nullable Finding examine(Census.@Nullable Entry entry, @Nullable Seen seen, long nowMs) {
    Trajectory truth =
        entry == null
            ? null
            : entry.hasPath()
                ? Route.fromWire(entry.getPath())
                : Motion.fromWire(entry.getMotion());
    Trajectory shown = seen == null ? null : seen.trajectory();
    long fromMs = nowMs - BotChecker.WINDOW_MS;
    // A census tells nothing of the time before a trajectory began.
    boolean changedLately =
        truth != null && (truth.startMs() > fromMs || (shown != null && shown.startMs() > fromMs));
    double rangeM = bot.welcome().getPerceiverRangeM();
    Fault fault =
        changedLately
            ? null
            : PositionCheck.ofStranger(fromMs, nowMs, self.at(fromMs), truth, shown, rangeM);
    if (fault != null) {
      return new Finding(fault, seen);
    }
    return entry != null
            && seen != null
            && entry.getPropertiesDigest() != Digests.of(seen.appearance().getPropertiesMap())
        ? new Finding(Fault.PROPERTY_WRONG, seen.appearance())
        : null;
  }
}
