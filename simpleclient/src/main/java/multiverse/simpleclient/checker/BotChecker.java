package multiverse.simpleclient.checker;

import com.google.protobuf.MessageLite;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import multiverse.protocol.Chat;
import multiverse.protocol.Correction;
import multiverse.protocol.EntityKind;
import multiverse.protocol.Extension;
import multiverse.protocol.PropertyChange;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.bot.BotLoop;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.bot.FrameTap;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.wire.PerceptionReader.Seen;
import org.jspecify.annotations.Nullable;

/**
 * Says when one bot checks its view and hearing: throughout, or for a turn. On the bot's thread.
 */
final class BotChecker implements BotListener {
  /** A view is right if it was true at any moment of this long a past. */
  static final long WINDOW_MS = 1_000;

  private static final int SAY_CHANNEL = 1;

  /** A bot that only counts bytes is not told when its view is complete after a teleport. */
  private static final long SETTLE_MS = 5_000;

  private static final long THROUGHOUT = Long.MAX_VALUE;

  /** The checks of one link. */
  private record Checks(
      Track self,
      ViewCheck sight,
      ChatCheck chatCheck,
      EventCheck eventCheck,
      CensusCheck census) {}

  private final Bot bot;
  private final GroundTruth groundTruth;
  private final long turnEndMs;
  private final PendingMismatches mismatches;
  private @Nullable Checks checks;
  private boolean settled;
  private boolean ticking;
  private long stoppedMs = Long.MIN_VALUE;

  private BotChecker(Bot bot, GroundTruth groundTruth, long turnEndMs) {
    this.bot = bot;
    this.groundTruth = groundTruth;
    this.turnEndMs = turnEndMs;
    mismatches = new PendingMismatches(bot, groundTruth);
  }

  static void observeThroughout(Bot bot, GroundTruth groundTruth) {
    bot.addListener(new BotChecker(bot, groundTruth, THROUGHOUT));
  }

  /** A bot that cannot check just now misses its turn. */
  static void takeTurn(Bot bot, GroundTruth groundTruth) {
    long nowMs = bot.loop().nowMs();
    Track self = groundTruth.tracks.get(bot.oid());
    if (self == null
        || !bot.hasCompleteView()
        || !groundTruth.isChecking()
        || (bot.isBytesOnly() && self.teleportedMs > nowMs - SETTLE_MS)) {
      groundTruth.rotation.endTurn(bot);
      return;
    }
    BotChecker checker = new BotChecker(bot, groundTruth, nowMs + CheckRotation.TURN_MS);
    PartialView partial =
        bot.isBytesOnly() ? new PartialView(bot.oid(), groundTruth.signatures, checker) : null;
    Checks checks = checker.begin(partial);
    if (partial != null) {
      FrameTap.attach(bot, partial);
    } else {
      bot.view().forEach(checks.sight::onEnter);
    }
    bot.addListener(checker);
    checker.onSettled();
  }

  int botId() {
    return bot.id();
  }

  BotLoop loop() {
    return bot.loop();
  }

  boolean observesThroughout() {
    return turnEndMs == THROUGHOUT;
  }

  @Override
  public void onStateChange(BotState previous, BotState next) {
    // A bot may come and go between two ticks.
    if (next == BotState.LOGGING_OUT && checks != null && settled) {
      check(checks, loop().nowMs());
    }
    end();
    if (next == BotState.IN_WORLD && observesThroughout() && !groundTruth.hasStopped()) {
      begin(null);
    }
  }

  @Override
  public void onSettled() {
    settled = true;
    if (checks != null) {
      checks.chatCheck.resume();
      checks.eventCheck.resume();
    }
  }

  @Override
  public void onEnter(Seen entity) {
    if (checks != null) {
      checks.sight.onEnter(entity);
      if (groundTruth.isChecking()) {
        checks.sight.checkEntered(entity, mismatches::hold);
      }
    }
  }

  @Override
  public void onChange(Seen entity) {
    if (checks != null) {
      checks.sight.onChange(entity);
    }
  }

  @Override
  public void onLeave(Seen entity) {
    if (checks != null) {
      checks.sight.onLeave(entity);
    }
  }

  @Override
  public void onMessage(MessageLite message) {
    if (checks == null) {
      return;
    }
    if (message instanceof Chat chat && chat.getChannel() == SAY_CHANNEL && !chat.getScripted()) {
      Track speaker = groundTruth.tracks.get(chat.getSender());
      if (speaker != null) {
        checks.chatCheck.onHeard(speaker, chat);
      }
    } else if (message instanceof Extension event && EventCheck.isEvent(event)) {
      checks.eventCheck.onEvent(event);
      if (observesThroughout() && settled && groundTruth.isChecking()) {
        loop().meter().count(Names.EVENTS);
      }
    } else if (message instanceof PropertyChange) {
      checks.sight.onPropertyChange();
    } else if (message instanceof Correction correction && correction.getCause().isEmpty()) {
      settled = false;
      checks.chatCheck.pause();
      checks.eventCheck.pause();
      checks.census.forget();
    }
  }

  int noteStop() {
    stoppedMs = loop().nowMs();
    return 0;
  }

  int countWrong() {
    long nowMs = loop().nowMs();
    long wrong = mismatches.countUndecided(nowMs);
    if (checks != null) {
      wrong += (settled ? 0 : 1) + checks.sight.lingering(nowMs, nowMs).size();
      wrong +=
          exactMismatches(checks, nowMs).stream()
              .filter(each -> mismatches.isMismatch(each, false))
              .count();
      wrong +=
          checks.chatCheck.unheard().stream()
              .filter(line -> mismatches.isMismatch(line, groundTruth.expectsOutages))
              .count();
      wrong += checks.eventCheck.countAwaited(stoppedMs, nowMs);
    }
    return (int) wrong;
  }

  int checkExactly() {
    if (checks != null) {
      long nowMs = loop().nowMs();
      exactMismatches(checks, nowMs).forEach(mismatches::judgeWithoutOutages);
      checks.sight.lingering(nowMs - WINDOW_MS, nowMs).forEach(mismatches::judgeWithoutOutages);
      checks.chatCheck.giveUp(Long.MAX_VALUE);
      checks.eventCheck.judge(Math.max(stoppedMs, nowMs - EventMatcher.WAIT_MS), nowMs);
      if (settled) {
        countCheck(checks);
      }
    }
    end();
    return 0;
  }

  private Checks begin(@Nullable PartialView partial) {
    Track self = Objects.requireNonNull(groundTruth.tracks.get(bot.oid()));
    ViewCheck sight = new ViewCheck(bot, groundTruth, self, partial);
    Checks begun =
        new Checks(
            self,
            sight,
            new ChatCheck(bot, self, this::suspect),
            new EventCheck(bot, groundTruth, self, sight, this::suspect),
            new CensusCheck(bot, groundTruth, self, sight.view, mismatches::hold));
    checks = begun;
    settled = false;
    if (!ticking) {
      ticking = true;
      groundTruth.checkers().add(this);
      loop().after(ThreadLocalRandom.current().nextLong(WINDOW_MS), this::tick);
    }
    return begun;
  }

  private void end() {
    if (checks != null) {
      checks.chatCheck.pause();
      checks.census.forget();
      checks.sight.close();
      checks = null;
      if (!observesThroughout()) {
        FrameTap.attach(bot, null);
        bot.removeListener(this);
        groundTruth.rotation.endTurn(bot);
      }
    }
    if (groundTruth.hasStopped()) {
      mismatches.judgeAll();
    }
  }

  private void tick() {
    long nowMs = loop().nowMs();
    if (checks != null) {
      checks.sight.giveUp(nowMs - PendingMismatches.LONG_HOLD_MS);
      checks.chatCheck.giveUp(nowMs - ChatCheck.LINE_WAIT_MS);
      checks.eventCheck.judge(nowMs - EventMatcher.WAIT_MS, nowMs);
      if (groundTruth.isChecking() && settled) {
        checkThisSecond(checks, nowMs);
      }
    }
    if (nowMs >= turnEndMs && !groundTruth.hasStopped()) {
      end();
    }
    mismatches.judgeDue(nowMs);
    ticking = checks != null || !mismatches.isEmpty();
    if (ticking) {
      loop().after(WINDOW_MS, this::tick);
    } else {
      groundTruth.checkers().remove(this);
    }
  }

  private void checkThisSecond(Checks current, long nowMs) {
    check(current, nowMs);
    current.sight.checkProperties(nowMs, mismatches::hold);
    Sample sample = loop().meter().sample();
    sample.count(Names.CHECKED_MS, Math.round(WINDOW_MS * current.sight.knownShare()));
    if (observesThroughout()) {
      sample.count(Names.VIEWS_COUNTED, 1);
      sample.count(Names.IN_VIEW, current.sight.observedBots().size());
      current.sight.strangers().forEach(seen -> countInView(seen.appearance().getKind(), sample));
      current.census.tick();
      groundTruth.rotation.startTurns(current.sight.view.size());
    }
  }

  private void check(Checks current, long nowMs) {
    current.sight.checkPlaces(nowMs, WINDOW_MS, mismatches::hold);
    listenToThoseNear(current, nowMs, WINDOW_MS);
    countCheck(current);
  }

  private List<PendingMismatch> exactMismatches(Checks current, long nowMs) {
    List<PendingMismatch> wrong = new ArrayList<>();
    if (settled) {
      current.sight.checkPlaces(nowMs, 0, wrong::add);
      current.sight.checkPropertiesExactly(stoppedMs, nowMs, wrong::add);
      listenToThoseNear(current, nowMs, 0);
    }
    return wrong;
  }

  private void listenToThoseNear(Checks current, long nowMs, long windowMs) {
    if (groundTruth.hasLines) {
      groundTruth
          .snapshot(nowMs, windowMs)
          .around(current.self, bot.welcome().getPerceiverRangeM())
          .forEach(near -> current.chatCheck.listenTo(near, nowMs));
    }
  }

  /** A view of which little is known yet does not count as checked. */
  private void countCheck(Checks current) {
    if (current.sight.knownShare() >= 0.5) {
      loop().meter().count(Names.VIEW_CHECKS);
      groundTruth.noteChecked(current.self);
    }
  }

  private void suspect(PendingMismatch mismatch) {
    if (groundTruth.hasStarted()) {
      mismatches.hold(mismatch);
    }
  }

  private static void countInView(EntityKind kind, Sample sample) {
    if (kind != EntityKind.STRUCTURE) {
      sample.count(kind == EntityKind.MOB ? Names.MOBS_IN_VIEW : Names.IN_VIEW, 1);
    }
  }
}
