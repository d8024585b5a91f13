package multiverse.simpleclient.check;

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
 * What looked wrong to one bot. It is held for a while before it is judged, because a dead link or
 * process is only known to have been dead some time later. For the bot's thread.
 */
final class Suspects {
  static final long HOLD_MS = 30_000;

  private static final Logger LOG = LogManager.getLogger("bot");

  /** A frozen proxy makes a suspect of all in view each second, until its silence is noticed. */
  private static final int MAX_HELD = 20_000;

  /** Later mismatches are logged only for debugging, so that a bad run does not fill the disk. */
  private static final int MAX_WARNINGS = 100;

  /**
   * @param subject null for an entity that is not one of this process's bots
   * @param evidence what the view held and what was true; it is put into words only for a mismatch
   */
  record Suspect(
      Fault fault,
      long oid,
      @Nullable Track subject,
      Track observer,
      long fromMs,
      long untilMs,
      Object evidence) {}

  private final Bot bot;
  private final Ledger ledger;
  private final Deque<Suspect> held = new ArrayDeque<>();
  private long mismatches;

  Suspects(Bot bot, Ledger ledger) {
    this.bot = bot;
    this.ledger = ledger;
  }

  void hold(Suspect suspect) {
    bot.loop().meter().count(Names.SUSPECTS);
    if (isExcused(suspect) || held.size() == MAX_HELD) {
      judge(suspect);
    } else {
      held.addLast(suspect);
    }
  }

  /** Judges those that have an excuse, or have waited long enough for one. */
  void judgeDecided(long nowMs) {
    held.removeIf(
        suspect -> {
          boolean decided = suspect.untilMs < nowMs - HOLD_MS || isExcused(suspect);
          if (decided) {
            judge(suspect);
          }
          return decided;
        });
  }

  /** Returns how many there were. */
  int judgeAll() {
    int judged = held.size();
    while (!held.isEmpty()) {
      judge(held.removeFirst());
    }
    return judged;
  }

  boolean isEmpty() {
    return held.isEmpty();
  }

  boolean isExcused(Suspect suspect) {
    return excuse(suspect) != null;
  }

  private void judge(Suspect suspect) {
    String excuse = excuse(suspect);
    bot.loop().meter().count(excuse == null ? Names.MISMATCHES : Names.EXCUSED + excuse);
    if (excuse == null) {
      bot.loop()
          .meter()
          .count(
              Names.MISMATCHES_BY_KIND + suspect.fault.name().toLowerCase(java.util.Locale.ROOT));
      String subject =
          suspect.subject == null ? "entity " + suspect.oid : "bot " + suspect.subject.botId;
      String cause = "mismatch: " + subject + " " + suspect.fault.text;
      // The wall clock, to set beside the servers' logs.
      long wallMs = System.currentTimeMillis() - (bot.loop().nowMs() - suspect.untilMs);
      String event = (Instant.ofEpochMilli(wallMs) + " " + suspect.evidence).strip();
      LOG.log(
          ++mismatches <= MAX_WARNINGS ? Level.WARN : Level.DEBUG,
          "bot {}: {}: {}",
          bot.id(),
          cause,
          event);
      bot.loop().meter().sample().fail(new Failure(cause, "", 1, bot.id(), List.of(event)));
    }
  }

  /** The counter under which the suspect goes free, or null. */
  private @Nullable String excuse(Suspect suspect) {
    Predicate<Doubts> covers = doubts -> doubts.overlap(suspect.fromMs, suspect.untilMs);
    Track subject = Objects.requireNonNullElse(suspect.subject, suspect.observer);
    if (covers.test(suspect.observer.transitions) || covers.test(subject.transitions)) {
      return "transition";
    }
    if (covers.test(ledger.stalls)) {
      return "late_bots";
    }
    if (ledger.expectsOutages && covers.test(ledger.outages.spans)) {
      return "outage";
    }
    return covers.test(suspect.observer.outages) || covers.test(subject.outages)
        ? "lost_link"
        : null;
  }
}
