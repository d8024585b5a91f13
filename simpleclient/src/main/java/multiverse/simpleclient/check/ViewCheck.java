package multiverse.simpleclient.check;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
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

  final Long2ObjectMap<Seen> view = new Long2ObjectOpenHashMap<>();

  private final Bot bot;
  private final Ledger ledger;
  private final Track self;
  private final double rangeM;

  /** Null for a view that was decoded from its start. */
  private final @Nullable PartialView partial;

  private final long decodedSinceMs;
  private final Long2ObjectMap<Sighting> sightings = new Long2ObjectOpenHashMap<>();

  /** Those that entered again before they had left. */
  private final List<Seen> doubles = new ArrayList<>(0);

  private long changedMs;
  private int unknownCount;

  ViewCheck(Bot bot, Ledger ledger, Track self, @Nullable PartialView partial) {
    this.bot = bot;
    this.ledger = ledger;
    this.self = self;
    this.partial = partial;
    decodedSinceMs = bot.loop().nowMs();
    rangeM = bot.welcome().getPerceiverRangeM();
  }

  /** Of those in range at the last comparison, the share that it could judge. */
  double knownShare() {
    return unknownCount == 0 ? 1 : (double) view.size() / (view.size() + unknownCount);
  }

  void onEnter(Seen entity) {
    changedMs = bot.loop().nowMs();
    Seen earlier = view.put(entity.oid(), entity);
    if (earlier != null) {
      doubles.add(earlier);
      sightings.remove(entity.oid());
    }
    sighting(entity);
  }

  void onChange(Seen entity) {
    changedMs = bot.loop().nowMs();
    Sighting sighting = sighting(entity);
    if (sighting != null && sighting.seen == entity) {
      sighting.onChange(bot.loop().meter().sample());
    }
  }

  void onLeave(Seen entity) {
    changedMs = bot.loop().nowMs();
    if (view.remove(entity.oid(), entity)) {
      sightings.remove(entity.oid());
    } else {
      doubles.remove(entity);
    }
  }

  void giveUp(long beforeMs) {
    sightings.values().forEach(sighting -> sighting.giveUp(beforeMs));
  }

  /** Judges an entity as it enters, since a leak may be over before the next comparison. */
  void checkEntered(Seen entity, Consumer<Suspect> onSuspect) {
    checkPlace(entity, bot.loop().nowMs(), Inspector.WINDOW_MS, onSuspect);
  }

  /** The view must be as the world was at some moment of the last {@code windowMs}. */
  void checkPlaces(long nowMs, long windowMs, Consumer<Suspect> onSuspect) {
    view.values().forEach(entity -> checkPlace(entity, nowMs, windowMs, onSuspect));
    for (Seen entity : doubles) {
      Track track = ledger.tracks.get(entity.oid());
      onSuspect.accept(
          new Suspect(entity.oid(), track, self, nowMs, nowMs, () -> Fault.SEEN_TWICE, ""));
    }
    unknownCount = 0;
    // One that was out of range at any moment of the window is not missing.
    ledger
        .whereabouts(nowMs, windowMs)
        .forEachNear(
            self,
            rangeM,
            near -> {
              if (near != self && !view.containsKey(near.oid)) {
                checkBot(near, null, nowMs, windowMs, onSuspect);
              }
            });
  }

  /** Those in view that were due to start leaving the world before that time. */
  List<Suspect> lingering(long beforeMs, long nowMs) {
    return sightings.values().stream()
        .map(sighting -> sighting.track)
        .filter(track -> track.latest().dueOutMs < beforeMs)
        // The others are ghosts for certain, and found as such.
        .filter(track -> track.latest().motionAt(nowMs) != null)
        .map(track -> new Suspect(track.oid, track, self, nowMs, nowMs, () -> Fault.GHOST, ""))
        .toList();
  }

  void checkProperties(long nowMs, Consumer<Suspect> onSuspect) {
    sightings.values().forEach(sighting -> sighting.checkProperties(self, nowMs, onSuspect));
  }

  void checkPropertiesExactly(long stoppedMs, long nowMs, Consumer<Suspect> onSuspect) {
    sightings
        .values()
        .forEach(sighting -> sighting.checkPropertiesExactly(self, stoppedMs, nowMs, onSuspect));
  }

  private void checkPlace(Seen entity, long nowMs, long windowMs, Consumer<Suspect> onSuspect) {
    Sighting sighting = sighting(entity);
    if (sighting != null) {
      checkBot(sighting.track, sighting, nowMs, windowMs, onSuspect);
      return;
    }
    // Without a census, all that can be said of a stranger is whether it claims to be in range.
    long fromMs = nowMs - Inspector.WINDOW_MS;
    Step eye = self.at(fromMs);
    Trajectory seen = entity.trajectory();
    int radiusM = entity.appearance().getPerceptionRadiusM();
    Supplier<@Nullable Fault> fault =
        () -> Places.ofStranger(fromMs, nowMs, eye, seen, seen, radiusM > 0 ? radiusM : rangeM);
    if (fault.get() != null) {
      onSuspect.accept(
          new Suspect(
              entity.oid(), null, self, fromMs, nowMs, fault, entity.appearance().getName()));
    }
  }

  private void checkBot(
      Track other,
      @Nullable Sighting sighting,
      long nowMs,
      long windowMs,
      Consumer<Suspect> onSuspect) {
    // What the server does of its own accord can come at any time, so it always has the window.
    Step latest = other.latest();
    boolean justPlaced = !latest.sent && latest.fromMs > nowMs - Inspector.WINDOW_MS;
    long fromMs = nowMs - (justPlaced ? Inspector.WINDOW_MS : windowMs);
    Step eye = self.at(fromMs);
    Step step = other.at(fromMs);
    Trajectory seen = sighting == null ? null : sighting.seen.trajectory();
    if (sighting == null && !wouldBeKnown(step)) {
      boolean inRange = Places.ofBot(nowMs, nowMs, eye, step, null, rangeM) != null;
      unknownCount += inRange ? 1 : 0;
      return;
    }
    if (Places.ofBot(fromMs, nowMs, eye, step, seen, rangeM) == null) {
      return;
    }
    if (sighting == null && partial != null && partial.mayHoldUnrecognized(step)) {
      unknownCount++;
      return;
    }
    Fault offPlace =
        sighting == null || !sighting.showsTrueStep()
            ? Fault.MISPLACED
            : changedMs < nowMs - Inspector.WINDOW_MS ? Fault.FROZEN : Fault.LATE;
    Motion truth = latest.motionAt(nowMs);
    onSuspect.accept(
        new Suspect(
            other.oid,
            other,
            self,
            nowMs - Inspector.WINDOW_MS,
            nowMs,
            () -> {
              Fault fault = Places.ofBot(fromMs, nowMs, eye, step, seen, rangeM);
              if (fault == Fault.MISPLACED) {
                return offPlace;
              }
              return seen == null && !wouldBeKnown(step) ? null : fault;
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
  private @Nullable Sighting sighting(Seen entity) {
    Sighting known = sightings.get(entity.oid());
    if (known != null) {
      return known;
    }
    Track track = ledger.tracks.get(entity.oid());
    if (track == null || view.get(entity.oid()) != entity) {
      return null;
    }
    Sighting first = new Sighting(entity, track);
    sightings.put(entity.oid(), first);
    return first;
  }
}
