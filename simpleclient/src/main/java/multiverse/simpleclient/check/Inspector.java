package multiverse.simpleclient.check;

import com.google.protobuf.MessageLite;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import multiverse.geometry.Motion;
import multiverse.protocol.Chat;
import multiverse.protocol.EntityKind;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.bot.BotLoop;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.wire.PerceptionReader.Seen;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Checks one bot's view, on that bot's thread. What looks wrong is held as a suspect for a while,
 * because a dead link or process is only known to have been dead some time later.
 */
final class Inspector implements BotListener {
  /** A view is right if it was true at any moment of this long a past. */
  static final long WINDOW_MS = 1_000;

  static final long HOLD_MS = 30_000;

  private static final Logger LOG = LogManager.getLogger("bot");
  private static final long MOMENT_MS = 10;

  /** A frozen proxy makes a suspect of all in view each second, until its silence is noticed. */
  private static final int MAX_SUSPECTS = 20_000;

  private static final int SAY_CHANNEL = 1;

  /** Nearer the edge than this share of the range, a line may rightly go unheard. */
  private static final double EARSHOT_RANGES = 0.8;

  /** The subject is null for an entity that is not one of this process's bots. */
  private record Suspect(
      Fault fault, long oid, @Nullable Track subject, Track observer, long fromMs, long untilMs) {}

  private final Bot bot;
  private final Ledger ledger;
  private final Long2ObjectMap<Seen> view = new Long2ObjectOpenHashMap<>();
  private final Long2ObjectMap<Sighting> sightings = new Long2ObjectOpenHashMap<>();
  private final Deque<Suspect> suspects = new ArrayDeque<>();
  private final CensusCheck strangers;
  private @Nullable Future<?> timer;

  Inspector(Bot bot, Ledger ledger) {
    this.bot = bot;
    this.ledger = ledger;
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
          suspect(Fault.LINE_UNSAID, speaker.track, nowMs - Sighting.LINE_WAIT_MS, nowMs);
        }
      }
    }
  }

  int countWrong() {
    long nowMs = loop().nowMs();
    List<Suspect> wrong = new ArrayList<>();
    compare(
        nowMs,
        0,
        (fault, track) ->
            wrong.add(new Suspect(fault, track.oid, track, self(), nowMs - WINDOW_MS, nowMs)));
    long unheard =
        sightings.values().stream()
            .filter(sighting -> sighting.awaitsLine() && isInEarshot(sighting))
            .count();
    return (int) (unheard + wrong.stream().filter(suspect -> excuse(suspect) == null).count());
  }

  int checkExactly() {
    long nowMs = loop().nowMs();
    compare(nowMs, 0, (fault, track) -> suspect(fault, track, nowMs - WINDOW_MS, nowMs));
    sightings
        .values()
        .forEach(
            sighting ->
                sighting.giveUp(
                    Long.MAX_VALUE, Long.MAX_VALUE, line -> suspectLine(sighting, line)));
    return judgeAll();
  }

  int judgeAll() {
    int judged = suspects.size();
    while (!suspects.isEmpty()) {
      judge(suspects.removeFirst());
    }
    return judged;
  }

  private void tick() {
    long nowMs = loop().nowMs();
    for (long oid : view.keySet()) {
      Sighting sighting = sighting(oid);
      if (sighting != null) {
        sighting.giveUp(
            nowMs - Sighting.LINE_WAIT_MS, nowMs - HOLD_MS, line -> onLost(sighting, line));
      }
    }
    if (ledger.isChecking() && bot.hasCompleteView()) {
      Sample sample = loop().meter().sample();
      sample.count(Names.VIEW_CHECKS, 1);
      view.values().forEach(entity -> countInView(entity.appearance().getKind(), sample));
      compare(nowMs, WINDOW_MS, (fault, track) -> suspect(fault, track, nowMs - WINDOW_MS, nowMs));
      strangers.tick();
    }
    suspects.removeIf(
        suspect -> {
          boolean decided = suspect.untilMs < nowMs - HOLD_MS || excuse(suspect) != null;
          if (decided) {
            judge(suspect);
          }
          return decided;
        });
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

  private void compare(long nowMs, long windowMs, BiConsumer<Fault, Track> onFault) {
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
        onFault.accept(fault, other);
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
      suspect(Fault.LINE_LOST, speaker.track, line.saidMs, line.saidMs + WINDOW_MS);
    }
  }

  private boolean isInEarshot(Sighting speaker) {
    double distanceM =
        speaker.seen.trajectory().positionAt(loop().nowMs()).groundDistanceTo(bot.position());
    return distanceM < EARSHOT_RANGES * bot.welcome().getPerceiverRangeM();
  }

  private void suspectStranger(Fault fault, long oid) {
    long nowMs = loop().nowMs();
    hold(new Suspect(fault, oid, null, self(), nowMs - CensusCheck.SPAN_MS, nowMs));
  }

  private void suspect(Fault fault, Track subject, long fromMs, long untilMs) {
    hold(new Suspect(fault, subject.oid, subject, self(), fromMs, untilMs));
  }

  private void hold(Suspect suspect) {
    loop().meter().count(Names.SUSPECTS);
    if (excuse(suspect) != null || suspects.size() == MAX_SUSPECTS) {
      judge(suspect);
    } else {
      suspects.addLast(suspect);
    }
  }

  private void judge(Suspect suspect) {
    String excuse = excuse(suspect);
    loop().meter().count(excuse == null ? Names.MISMATCHES : excuse);
    if (excuse == null) {
      String subject =
          suspect.subject == null ? "entity " + suspect.oid : "bot " + suspect.subject.botId;
      LOG.debug("bot {}: {} {}", bot.id(), subject, suspect.fault.text);
      loop()
          .meter()
          .sample()
          .fail(
              new Failure(
                  "mismatch: " + subject + " " + suspect.fault.text, "", 1, bot.id(), List.of()));
    }
  }

  /** The counter under which the suspect goes free, or null. */
  private @Nullable String excuse(Suspect suspect) {
    Predicate<Doubts> covers = doubts -> doubts.overlap(suspect.fromMs, suspect.untilMs);
    Track subject = Objects.requireNonNullElse(suspect.subject, suspect.observer);
    if (covers.test(suspect.observer.transitions) || covers.test(subject.transitions)) {
      return Names.WITHDRAWN;
    }
    return covers.test(ledger.outages)
            || covers.test(suspect.observer.outages)
            || covers.test(subject.outages)
        ? Names.EXCUSED
        : null;
  }

  private Track self() {
    return Objects.requireNonNull(ledger.tracks.get(bot.oid()));
  }
}
