package multiverse.simpleclient.checker;

import multiverse.protocol.Outage;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;

/**
 * The outages that the server has announced. Every bot is told of each, again and again while it
 * lasts, so announcements that overlap are one outage. Thread-safe.
 */
final class Outages {
  /** The server's word excuses no more than this of the future. */
  private static final long MAX_RECOVERY_MS = 5_000;

  /** Nor more than this of the past: an outage is first announced within a few seconds. */
  private static final long MAX_NOTICE_MS = PendingMismatches.LONG_HOLD_MS;

  /** When views may have been stale, recovery included. */
  final UncertainSpans spans = new UncertainSpans();

  private long count;
  private long totalMs;
  private long announcedMs = Long.MIN_VALUE;
  private long recoveredMs = Long.MIN_VALUE;

  /** Returns true if this is the first news of an outage. */
  synchronized boolean add(Outage outage, long nowMs) {
    long fromMs = Math.max(nowMs - MAX_NOTICE_MS, Math.min(outage.getFromMs(), nowMs));
    long untilMs = Math.max(fromMs, Math.min(outage.getUntilMs(), nowMs + MAX_RECOVERY_MS));
    boolean isNew = fromMs > recoveredMs;
    if (isNew) {
      count++;
      announcedMs = fromMs;
    }
    long endMs = Math.max(announcedMs, Math.min(untilMs, nowMs));
    totalMs += endMs - announcedMs;
    announcedMs = endMs;
    recoveredMs = Math.max(recoveredMs, untilMs);
    spans.add(fromMs, untilMs);
    return isNew;
  }

  synchronized void addTo(Sample sample) {
    sample.gauge(Names.OUTAGES, count);
    sample.gauge(Names.OUTAGE_MS, totalMs);
  }
}
