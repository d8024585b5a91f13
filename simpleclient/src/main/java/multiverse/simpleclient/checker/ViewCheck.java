package multiverse.simpleclient.checker;

import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import multiverse.geometry.Motion;
import multiverse.geometry.Trajectory;
import multiverse.simpleclient.bot.Bot;
import multiverse.wire.PerceptionReader.Seen;
import org.jspecify.annotations.Nullable;

/** Follows one bot's view for as long as its link lasts, and compares it with the truth. */
final class ViewCheck {
  /** Giving up only frees memory, and takes a pass over the whole view. */
  private static final long GIVE_UP_PERIOD_MS = 5_000;

  /** A view of this many is checked against a newer snapshot, which has more of its steps. */
  private static final int CROWD = 1_000;

  private static final int SNAPSHOTS_IN_A_CROWD = 4;

  final Long2ObjectMap<Seen> view = new Long2ObjectOpenHashMap<>();

  private final Bot bot;
  private final GroundTruth groundTruth;
  private final Track self;
  private final double rangeM;

  /** Null for a view that was decoded from its start. */
  private final @Nullable PartialView partial;

  private final long decodedSinceMs;

  /** In the order of their making, which is the quickest to read from memory. */
  private final Long2ObjectMap<ObservedBot> observedBots = new Long2ObjectLinkedOpenHashMap<>();

  private final BitSet observedIndexes = new BitSet();

  /** Those that entered again before they had left. */
  private final List<Seen> doubles = new ArrayList<>(0);

  private long changedMs;
  private long gaveUpBeforeMs = Long.MIN_VALUE;
  private int unknownCount;
  private boolean hasSeenProperties;

  ViewCheck(Bot bot, GroundTruth groundTruth, Track self, @Nullable PartialView partial) {
    this.bot = bot;
    this.groundTruth = groundTruth;
    this.self = self;
    this.partial = partial;
    decodedSinceMs = bot.loop().nowMs();
    rangeM = bot.welcome().getPerceiverRangeM();
  }

  /** Of those in range at the last comparison, the share that it could judge. */
  double knownShare() {
    return unknownCount == 0 ? 1 : (double) view.size() / (view.size() + unknownCount);
  }

  /** True if the view may hold entities that this bot does not know of. */
  boolean isPartial() {
    return partial != null;
  }

  Collection<ObservedBot> observedBots() {
    return observedBots.values();
  }

  /** Those in view that are not known as bots of the run. */
  List<Seen> strangers() {
    return view.size() == observedBots.size()
        ? List.of()
        : view.values().stream().filter(seen -> !observedBots.containsKey(seen.oid())).toList();
  }

  void onEnter(Seen entity) {
    changedMs = bot.loop().nowMs();
    hasSeenProperties |= entity.appearance().getPropertiesCount() > 0;
    Seen earlier = view.put(entity.oid(), entity);
    if (earlier != null) {
      doubles.add(earlier);
      stopObserving(entity);
    }
    observed(entity);
  }

  void onChange(Seen entity) {
    changedMs = bot.loop().nowMs();
    ObservedBot observed =
        entity.attachment instanceof ObservedBot attached ? attached : observed(entity);
    if (observed != null && observed.seen == entity) {
      observed.onChange(self, bot.loop().meter().sample());
    }
  }

  void onPropertyChange() {
    hasSeenProperties = true;
  }

  void onLeave(Seen entity) {
    changedMs = bot.loop().nowMs();
    if (view.remove(entity.oid(), entity)) {
      stopObserving(entity);
    } else {
      doubles.remove(entity);
    }
  }

  /** The view may outlast its check, and must not keep every step from here on. */
  void close() {
    observedBots.values().forEach(observed -> observed.seen.attachment = null);
  }

  void giveUp(long beforeMs) {
    if (beforeMs >= gaveUpBeforeMs + GIVE_UP_PERIOD_MS) {
      gaveUpBeforeMs = beforeMs;
      observedBots.values().forEach(observed -> observed.giveUp(beforeMs));
    }
  }

  /** Judges an entity as it enters, since a leak may be over before the next comparison. */
  void checkEntered(Seen entity, Consumer<PendingMismatch> onMismatch) {
    checkPlace(entity, bot.loop().nowMs(), BotChecker.WINDOW_MS, onMismatch);
  }

  /** The view must be as the world was at some moment of the last {@code windowMs}. */
  void checkPlaces(long nowMs, long windowMs, Consumer<PendingMismatch> onMismatch) {
    PositionSnapshot.Surroundings around =
        groundTruth
            .snapshot(nowMs, view.size() < CROWD ? windowMs : windowMs / SNAPSHOTS_IN_A_CROWD)
            .around(self, rangeM);
    for (ObservedBot observed : observedBots.values()) {
      if (groundTruth.hasHiding || !around.hadInRange(observed.trackIndex, observed.shownStep)) {
        checkObserved(observed, nowMs, windowMs, onMismatch);
      }
    }
    strangers().forEach(entity -> checkPlace(entity, nowMs, windowMs, onMismatch));
    for (Seen entity : doubles) {
      Track track = groundTruth.tracks.get(entity.oid());
      onMismatch.accept(
          new PendingMismatch(entity.oid(), track, self, nowMs, nowMs, () -> Fault.SEEN_TWICE, ""));
    }
    unknownCount = 0;
    // One that was out of range at any moment of the window is not missing.
    around.forEachBut(
        observedIndexes,
        near -> {
          if (near != self && !view.containsKey(near.oid)) {
            checkBot(near, null, nowMs, windowMs, onMismatch);
          }
        });
  }

  /** Those in view that were due to start leaving the world before that time. */
  List<PendingMismatch> lingering(long beforeMs, long nowMs) {
    return observedBots.values().stream()
        .map(observed -> observed.track)
        .filter(track -> track.latest().dueOutMs < beforeMs)
        // The others are ghosts for certain, and found as such.
        .filter(track -> track.latest().motionAt(nowMs) != null)
        .map(
            track ->
                new PendingMismatch(track.oid, track, self, nowMs, nowMs, () -> Fault.GHOST, ""))
        .toList();
  }

  void checkProperties(long nowMs, Consumer<PendingMismatch> onMismatch) {
    if (hasSeenProperties || groundTruth.hasProperties) {
      observedBots.values().forEach(observed -> observed.checkProperties(self, nowMs, onMismatch));
    }
  }

  void checkPropertiesExactly(long stoppedMs, long nowMs, Consumer<PendingMismatch> onMismatch) {
    observedBots
        .values()
        .forEach(observed -> observed.checkPropertiesExactly(self, stoppedMs, nowMs, onMismatch));
  }

  private void stopObserving(Seen entity) {
    ObservedBot observed = observedBots.remove(entity.oid());
    if (observed != null) {
      observedIndexes.clear(observed.trackIndex);
      observed.leftMs = changedMs;
      observed.seen.attachment = null;
    }
  }

  private void checkPlace(
      Seen entity, long nowMs, long windowMs, Consumer<PendingMismatch> onMismatch) {
    ObservedBot observed = observed(entity);
    if (observed != null) {
      checkObserved(observed, nowMs, windowMs, onMismatch);
      return;
    }
    // Without a census, all that can be said of a stranger is whether it claims to be in range.
    long fromMs = nowMs - BotChecker.WINDOW_MS;
    Step eye = self.at(fromMs);
    Trajectory seen = entity.trajectory();
    int radiusM = entity.appearance().getPerceptionRadiusM();
    Supplier<@Nullable Fault> fault =
        () ->
            PositionCheck.ofStranger(
                fromMs, nowMs, eye, seen, seen, radiusM > 0 ? radiusM : rangeM);
    if (fault.get() != null) {
      onMismatch.accept(
          new PendingMismatch(
              entity.oid(), null, self, fromMs, nowMs, fault, entity.appearance().getName()));
    }
  }

  private void checkObserved(
      ObservedBot observed, long nowMs, long windowMs, Consumer<PendingMismatch> onMismatch) {
    Step shown = observed.shownStep;
    if (shown == null
        || groundTruth.hasHiding
        || !PositionCheck.isPlainlyRight(nowMs - windowMs, nowMs, self, shown, rangeM)) {
      checkBot(observed.track, observed, nowMs, windowMs, onMismatch);
    }
  }

  private void checkBot(
      Track other,
      @Nullable ObservedBot observed,
      long nowMs,
      long windowMs,
      Consumer<PendingMismatch> onMismatch) {
    AudienceSpan audience = other.audienceAround(nowMs);
    if (observed == null && groundTruth.hasHiding && audience.mayHide(self, nowMs)) {
      return;
    }
    if (observed != null && audience.mustHide(self, nowMs)) {
      onMismatch.accept(
          new PendingMismatch(
              other.oid,
              other,
              self,
              nowMs - BotChecker.WINDOW_MS,
              nowMs,
              () -> audience.mustHide(self, nowMs) ? Fault.HIDDEN_SEEN : null,
              ""));
      return;
    }
    // What the server does of its own accord can come at any time, so it always has the window.
    Step latest = other.latest();
    boolean justPlaced = !latest.sent && latest.fromMs > nowMs - BotChecker.WINDOW_MS;
    long fromMs = nowMs - (justPlaced ? BotChecker.WINDOW_MS : windowMs);
    Step eye = self.at(fromMs);
    Step step = other.at(fromMs);
    Trajectory seen = observed == null ? null : observed.seen.trajectory();
    if (observed == null && !wouldBeKnown(step)) {
      unknownCount += PositionCheck.isInRange(nowMs, eye.at(nowMs), step.at(nowMs), rangeM) ? 1 : 0;
      return;
    }
    if (PositionCheck.ofBot(fromMs, nowMs, eye, step, seen, rangeM) == null) {
      return;
    }
    if (observed == null && partial != null && partial.mayHoldUnrecognized(step)) {
      unknownCount++;
      return;
    }
    Fault offPlace =
        observed == null || !observed.showsTrueStep()
            ? Fault.MISPLACED
            : changedMs < nowMs - BotChecker.WINDOW_MS ? Fault.FROZEN : Fault.LATE;
    Motion truth = latest.motionAt(nowMs);
    onMismatch.accept(
        new PendingMismatch(
            other.oid,
            other,
            self,
            nowMs - BotChecker.WINDOW_MS,
            nowMs,
            () -> {
              Fault fault = PositionCheck.ofBot(fromMs, nowMs, eye, step, seen, rangeM);
              if (fault == Fault.MISPLACED) {
                return offPlace;
              }
              return seen == null && (!wouldBeKnown(step) || audience.mayHide(self, nowMs))
                  ? null
                  : fault;
            },
            new Discrepancy(nowMs, seen, truth)));
  }

  /**
   * False for a bot that may have been in view before decoding began, and not be recognized yet.
   */
  private boolean wouldBeKnown(Step step) {
    return partial == null
        || (step.recognizableSinceMs > decodedSinceMs && step.isFollowedOnlyBySent());
  }

  /** A bot can be seen a moment before its own thread has learnt that it is in. */
  @Nullable ObservedBot observed(Seen entity) {
    ObservedBot known = observedBots.get(entity.oid());
    if (known != null) {
      return known;
    }
    Track track = groundTruth.tracks.get(entity.oid());
    if (track == null || view.get(entity.oid()) != entity) {
      return null;
    }
    ObservedBot first = new ObservedBot(entity, track, bot.loop().nowMs());
    observedBots.put(entity.oid(), first);
    observedIndexes.set(track.index);
    entity.attachment = first;
    return first;
  }
}
