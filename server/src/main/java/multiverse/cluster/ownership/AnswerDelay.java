package multiverse.cluster.ownership;

import java.util.ArrayDeque;
import multiverse.cluster.messages.Report;
import multiverse.cluster.messages.Request;

/** How long one world manager takes to acknowledge inputs, from a sample of them. */
final class AnswerDelay {
  private static final long SAMPLE_PERIOD_MS = 50;

  /** A longer silence is a failure, which says nothing of the load. */
  private static final long LONGEST_MS = 5000;

  /** After a mere stall the late answers come in a burst, and do not keep coming for so long. */
  private static final long OVERLOAD_AFTER_MS = 3000;

  private static final long OVERLOAD_DELAY_MS = 1000;

  /** The delay that refusals keep an overloaded world manager at. */
  private static final long TARGET_DELAY_MS = 250;

  /** An overload is over when nothing had to be refused for this long. */
  private static final long OVERLOAD_LASTS_MS = 10_000;

  private record Sample(long oid, long input, long sentMs) {}

  private final ArrayDeque<Sample> unanswered = new ArrayDeque<>();
  private long sampledMs;
  private long answeredMs;
  private long delayMs;
  private long lateSinceMs;
  private long overloadedUntilMs;

  void onSent(Request request, long nowMs) {
    if (request.hasInput() && nowMs - sampledMs >= SAMPLE_PERIOD_MS) {
      sampledMs = nowMs;
      dropOverdue(nowMs);
      unanswered.add(new Sample(request.getOid(), request.getInputNumber(), nowMs));
    }
  }

  void onReport(Report report, long nowMs) {
    for (Sample sample : unanswered) {
      if (sample.oid == report.getOid()
          && (!report.hasStatus() || report.getStatus().getApplied() >= sample.input)) {
        // The bus keeps the order, so earlier ones were lost.
        unanswered.removeIf(earlier -> earlier.sentMs <= sample.sentMs);
        noteAnswer(nowMs - sample.sentMs, nowMs);
        return;
      }
    }
  }

  long latestMs(long nowMs) {
    return nowMs - answeredMs > LONGEST_MS ? 0 : delayMs;
  }

  /** True if the world manager has been falling behind for a while, and is behind now. */
  boolean isOverloaded(long nowMs) {
    if (nowMs >= overloadedUntilMs) {
      return false;
    }
    dropOverdue(nowMs);
    if (unanswered.isEmpty() || nowMs - unanswered.getFirst().sentMs <= TARGET_DELAY_MS) {
      return false;
    }
    overloadedUntilMs = nowMs + OVERLOAD_LASTS_MS;
    return true;
  }

  private void noteAnswer(long tookMs, long nowMs) {
    if (tookMs <= OVERLOAD_DELAY_MS
        || delayMs <= OVERLOAD_DELAY_MS
        || nowMs - answeredMs > OVERLOAD_DELAY_MS) {
      lateSinceMs = nowMs;
    } else if (nowMs - lateSinceMs >= OVERLOAD_AFTER_MS) {
      overloadedUntilMs = nowMs + OVERLOAD_LASTS_MS;
    }
    delayMs = tookMs;
    answeredMs = nowMs;
  }

  private void dropOverdue(long nowMs) {
    while (!unanswered.isEmpty() && nowMs - unanswered.getFirst().sentMs > LONGEST_MS) {
      unanswered.removeFirst();
    }
  }
}
