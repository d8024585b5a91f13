package multiverse.simpleclient.check;

import com.google.protobuf.MessageLite;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import multiverse.geometry.Motion;
import multiverse.protocol.Chat;
import multiverse.protocol.EntityKind;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.bot.BotLoop;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.check.Suspects.Suspect;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.wire.PerceptionReader.Seen;
import org.jspecify.annotations.Nullable;

/** Checks one bot's view and hearing, on that bot's thread. */
final class Inspector implements BotListener {
  /** A view is right if it was true at any moment of this long a past. */
  static final long WINDOW_MS = 1_000;

  private static final long MOMENT_MS = 10;

  private static final int SAY_CHANNEL = 1;

  /** Nearer the edge than this share of the range, a line may rightly go unheard. */
  private static final double EARSHOT_RANGES = 0.8;

  private final Bot bot;
  private final Ledger ledger;
  private final Long2ObjectMap<Seen> view = new Long2ObjectOpenHashMap<>();
  private final Long2ObjectMap<Sighting> sightings = new Long2ObjectOpenHashMap<>();
  private final Suspects suspects;
  private final CensusCheck strangers;
  private @Nullable Future<?> timer;

  Inspector(Bot bot, Ledger ledger) {
    this.bot = bot;
    this.ledger = ledger;
    suspects = new Suspects(bot, ledger);
    strangers = new CensusCheck(bot, ledger, view, this::suspectStranger);
  }

  int botId() {
    return bot.id();
  }

  BotLoop loop() {
    return bot.loop();
  }

  @Override
  public void onStateChange(BotState previous, BotState next) {
    view.clear();
    sightings.clear();
    strangers.forget();
    if (next == BotState.IN_WORLD && timer == null) {
      ledger.inspectors().add(this);
      timer = loop().after(ThreadLocalRandom.current().nextLong(WINDOW_MS), this::tick);
    }
  }

  @Override
  public void onEnter(Seen entity) {
    view.put(entity.oid(), entity);
    sighting(entity.oid());
  }

  @Override
  public void onChange(Seen entity) {
    Sighting sighting = sighting(entity.oid());
    if (sighting != null) {
      sighting.onChange(loop().meter().sample());
    }
  }

  @Override
  public void onLeave(Seen entity) {
    view.remove(entity.oid());
    sightings.remove(entity.oid());
  }

  @Override
  public void onMessage(MessageLite message) {
    if (message instanceof Chat chat && chat.getChannel() == SAY_CHANNEL) {
      Sighting speaker = sighting(chat.getSender());
      if (speaker != null
          && !speaker.onHeard(
              chat.getText(), loop().meter().sample(), line -> onLost(speaker, line))) {
        long nowMs = loop().nowMs();
        // A line may have been on its way when the speaker came into view.
        if (ledger.isChecking() && nowMs - speaker.sinceMs > Sighting.LINE_WAIT_MS) {
          suspect(
              Fault.LINE_UNSAID,
              speaker.track,
              nowMs - Sighting.LINE_WAIT_MS,
              nowMs,
              chat.getText());
        }
      }
    }
  }

  int countWrong() {
    long nowMs = loop().nowMs();
    List<Suspect> wrong = new ArrayList<>();
    compare(nowMs, 0, wrong::add);
    long unheard =
        sightings.values().stream()
            .filter(sighting -> sighting.awaitsLine() && isInEarshot(sighting))
            .count();
    return (int) (unheard + wrong.stream().filter(suspect -> !suspects.isExcused(suspect)).count());
  }

  int checkExactly() {
    long nowMs = loop().nowMs();
    compare(nowMs, 0, suspects::hold);
    sightings
        .values()
        .forEach(
            sighting ->
                sighting.giveUp(
                    Long.MAX_VALUE, Long.MAX_VALUE, line -> suspectLine(sighting, line)));
    return judgeAll();
  }

  int judgeAll() {
    return suspects.judgeAll();
  }

  private void tick() {
    long nowMs = loop().nowMs();
    for (long oid : view.keySet()) {
      Sighting sighting = sighting(oid);
      if (sighting != null) {
        sighting.giveUp(
            nowMs - Sighting.LINE_WAIT_MS,
            nowMs - Suspects.HOLD_MS,
            line -> onLost(sighting, line));
      }
    }
    if (ledger.isChecking() && bot.hasCompleteView()) {
      Sample sample = loop().meter().sample();
      sample.count(Names.VIEW_CHECKS, 1);
      sample.count(Names.VIEWS_COUNTED, 1);
      sample.count(Names.CHECKED_MS, WINDOW_MS);
      ledger.checkedOids.add(bot.oid());
      view.values().forEach(entity -> countInView(entity.appearance().getKind(), sample));
      compare(nowMs, WINDOW_MS, suspects::hold);
      strangers.tick();
    }
    suspects.judgeDecided(nowMs);
    if (bot.state() == BotState.IN_WORLD || !suspects.isEmpty()) {
      timer = loop().after(WINDOW_MS, this::tick);
    } else {
      timer = null;
      ledger.inspectors().remove(this);
    }
  }

  private static void countInView(EntityKind kind, Sample sample) {
    if (kind != EntityKind.STRUCTURE) {
      sample.count(kind == EntityKind.MOB ? Names.MOBS_IN_VIEW : Names.IN_VIEW, 1);
    }
  }

  private void compare(long nowMs, long windowMs, Consumer<Suspect> onSuspect) {
    if (!bot.hasCompleteView()) {
      return;
    }
    Track self = self();
    double rangeM = bot.welcome().getPerceiverRangeM();
    List<Track> others = new ArrayList<>();
    view.keySet()
        .longStream()
        .mapToObj(ledger.tracks::get)
        .filter(Objects::nonNull)
        .forEach(others::add);
    // One that was out of range at any moment of the window is not missing.
    ledger
        .whereabouts(nowMs, windowMs)
        .forEachNear(
            self,
            rangeM,
            near -> {
              if (!view.containsKey(near.oid)) {
                others.add(near);
              }
            });
    for (Track other : others) {
      Seen seen = view.get(other.oid);
      Fault fault = other == self ? null : faultAt(nowMs, self, other, seen, rangeM);
      for (long timeMs = nowMs - MOMENT_MS;
          fault != null && timeMs >= nowMs - windowMs;
          timeMs -= MOMENT_MS) {
        fault = faultAt(timeMs, self, other, seen, rangeM) == null ? null : fault;
      }
      if (fault != null) {
        Discrepancy evidence =
            new Discrepancy(nowMs, seen == null ? null : seen.trajectory(), other.at(nowMs).motion);
        onSuspect.accept(
            new Suspect(fault, other.oid, other, self, nowMs - WINDOW_MS, nowMs, evidence));
      }
    }
  }

  private static @Nullable Fault faultAt(
      long timeMs, Track self, Track other, @Nullable Seen seen, double rangeM) {
    Track.Step observer = self.at(timeMs);
    Track.Step subject = other.at(timeMs);
    if (observer.motion == null) {
      return null;
    }
    Motion truth = subject.instance == observer.instance ? subject.motion : null;
    return Fault.at(
        timeMs, observer.motion, rangeM, truth, seen == null ? null : seen.trajectory());
  }

  /** A bot can be seen a moment before its own thread has learnt that it is in. */
  private @Nullable Sighting sighting(long oid) {
    Sighting known = sightings.get(oid);
    if (known != null) {
      return known;
    }
    Seen seen = view.get(oid);
    Track track = ledger.tracks.get(oid);
    if (seen == null || track == null) {
      return null;
    }
    Sighting first = new Sighting(seen, track, loop().nowMs());
    sightings.put(oid, first);
    return first;
  }

  private void onLost(Sighting speaker, Track.Line line) {
    if (ledger.isChecking()) {
      suspectLine(speaker, line);
    }
  }

  private void suspectLine(Sighting speaker, Track.Line line) {
    if (!line.refused && isInEarshot(speaker)) {
      suspect(Fault.LINE_LOST, speaker.track, line.saidMs, line.saidMs + WINDOW_MS, line.text);
    }
  }

  private boolean isInEarshot(Sighting speaker) {
    double distanceM =
        speaker.seen.trajectory().positionAt(loop().nowMs()).groundDistanceTo(bot.position());
    return distanceM < EARSHOT_RANGES * bot.welcome().getPerceiverRangeM();
  }

  private void suspectStranger(Fault fault, long oid) {
    long nowMs = loop().nowMs();
    suspects.hold(
        new Suspect(fault, oid, null, self(), nowMs - CensusCheck.SPAN_MS, nowMs, "by a census"));
  }

  private void suspect(Fault fault, Track speaker, long fromMs, long untilMs, String line) {
    suspects.hold(new Suspect(fault, speaker.oid, speaker, self(), fromMs, untilMs, line));
  }

  private Track self() {
    return Objects.requireNonNull(ledger.tracks.get(bot.oid()));
  }
}
