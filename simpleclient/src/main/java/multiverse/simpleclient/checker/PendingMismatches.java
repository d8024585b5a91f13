package multiverse.simpleclient.checker;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.measure.Names;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/**
 * What looked wrong to one bot. It is held for a while, because the truth about a moment is only
 * known some time later. Then it is right after all, excused or a mismatch. For the bot's thread.
 */
final class PendingMismatches {
  /** Where outages are expected: a dead link or process is known to have been dead by then. */
  static final long LONG_HOLD_MS = 30_000;

  /** Other bots have been told by then what the server did to them. */
  private static final long HOLD_MS = 3_000;

  /** Proxies keep a dead world manager's entities in view this long, in case they come back. */
  private static final long ORPHAN_HOLD_MS = 10_000;

  private static final Logger LOG = LogManager.getLogger("bot");

  /**
   * A frozen proxy makes a pending mismatch of all in view each second, until its silence is
   * noticed.
   */
  private static final int MAX_HELD = 20_000;

  /** Later mismatches are logged only for debugging, so that a bad run does not fill the disk. */
  private static final int MAX_WARNINGS = 100;

  private final Bot bot;
  private final GroundTruth groundTruth;
  private final Deque<PendingMismatch> held = new ArrayDeque<>();
  private long mismatches;

  PendingMismatches(Bot bot, GroundTruth groundTruth) {
    this.bot = bot;
    this.groundTruth = groundTruth;
  }

  void hold(PendingMismatch mismatch) {
    if (held.size() == MAX_HELD) {
      judge(held.removeFirst(), groundTruth.expectsOutages);
    }
    held.addLast(mismatch);
  }

  /** For the last look at a view, by when even an expected outage must be over. */
  void judgeWithoutOutages(PendingMismatch mismatch) {
    judge(mismatch, false);
  }

  /** Judges those that have waited long enough. */
  void judgeDue(long nowMs) {
    long dueMs = nowMs - (groundTruth.expectsOutages ? LONG_HOLD_MS : HOLD_MS);
    while (!held.isEmpty() && held.getFirst().untilMs() < dueMs) {
      judge(held.removeFirst(), groundTruth.expectsOutages);
    }
  }

  void judgeAll() {
    judgeDue(Long.MAX_VALUE);
  }

  /** Those so recent that they may yet turn out right. */
  long countUndecided(long nowMs) {
    return held.stream()
        .filter(mismatch -> mismatch.untilMs() > nowMs - BotChecker.WINDOW_MS)
        .filter(mismatch -> isMismatch(mismatch, groundTruth.expectsOutages))
        .count();
  }

  boolean isEmpty() {
    return held.isEmpty();
  }

  boolean isMismatch(PendingMismatch mismatch, boolean outagesExcuse) {
    Fault fault = mismatch.fault().get();
    return fault != null && excuse(mismatch, fault, outagesExcuse) == null;
  }

  private void judge(PendingMismatch mismatch, boolean outagesExcuse) {
    Fault fault = mismatch.fault().get();
    if (fault == null) {
      return;
    }
    String excuse = excuse(mismatch, fault, outagesExcuse);
    if (excuse != null) {
      bot.loop().meter().count(Names.EXCUSED + excuse);
      return;
    }
    bot.loop().meter().count(Names.MISMATCHES);
    bot.loop().meter().count(Names.MISMATCHES_BY_KIND + fault.label());
    Track subject = mismatch.subject();
    String cause =
        "mismatch: %s %s"
            .formatted(
                subject == null ? "entity " + mismatch.oid() : "bot " + subject.botId, fault.text);
    // The wall clock, to set beside the servers' logs.
    long wallMs = System.currentTimeMillis() - (bot.loop().nowMs() - mismatch.untilMs());
    String event = (Instant.ofEpochMilli(wallMs) + " " + mismatch.evidence()).strip();
    LOG.log(
        ++mismatches <= MAX_WARNINGS ? Level.WARN : Level.DEBUG,
        "bot {}: {}: {}",
        bot.id(),
        cause,
        event);
    bot.loop().meter().sample().fail(new Failure(cause, "", 1, bot.id(), List.of(event)));
  }

  /** The cause for which the mismatch is excused, or null. */
  private @Nullable String excuse(PendingMismatch mismatch, Fault fault, boolean outagesExcuse) {
    long fromMs = mismatch.fromMs();
    long untilMs = mismatch.untilMs();
    Track subject = Objects.requireNonNullElse(mismatch.subject(), mismatch.observer());
    Predicate<Predicate<Track>> either = is -> is.test(mismatch.observer()) || is.test(subject);
    if (outagesExcuse
        && groundTruth.outages.spans.overlap(
            fault == Fault.GHOST ? fromMs - ORPHAN_HOLD_MS : fromMs, untilMs)) {
      return "outage";
    }
    if (groundTruth.expectsOutages
        && either.test(track -> track.lostLink.overlap(fromMs, untilMs))) {
      return "lost_link";
    }
    if (either.test(track -> track.droppedLink.overlap(fromMs, untilMs))) {
      return "dropped_link";
    }
    long nowMs = bot.loop().nowMs();
    return either.test(track -> track.stalls.overlap(fromMs, untilMs, nowMs)) ? "late_bots" : null;
  }
}
