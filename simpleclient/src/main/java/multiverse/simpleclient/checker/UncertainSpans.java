package multiverse.simpleclient.checker;

import java.util.ArrayList;
import java.util.List;

/**
 * The recent spans of time in which the truth was not known. One thread writes, and any may read.
 */
final class UncertainSpans {
  static final long OPEN = Long.MAX_VALUE;

  /** Longer than a pending mismatch is held. */
  private static final long KEPT_MS = 2 * PendingMismatches.LONG_HOLD_MS;

  private record Span(long fromMs, long untilMs) {}

  private volatile List<Span> spans = List.of();

  void add(long fromMs, long untilMs) {
    List<Span> next = new ArrayList<>();
    Span joined = new Span(fromMs, untilMs);
    for (Span span : spans) {
      if (span.untilMs >= fromMs && span.fromMs <= untilMs) {
        joined =
            new Span(Math.min(joined.fromMs, span.fromMs), Math.max(joined.untilMs, span.untilMs));
      } else if (span.untilMs >= fromMs - KEPT_MS) {
        next.add(span);
      }
    }
    next.add(joined);
    spans = List.copyOf(next);
  }

  /** Ends whatever was to last longer. */
  void close(long nowMs) {
    spans =
        spans.stream().map(span -> new Span(span.fromMs, Math.min(span.untilMs, nowMs))).toList();
  }

  boolean overlap(long fromMs, long untilMs) {
    return spans.stream().anyMatch(span -> span.fromMs <= untilMs && span.untilMs >= fromMs);
  }
}
