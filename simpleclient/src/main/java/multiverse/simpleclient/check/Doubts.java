package multiverse.simpleclient.check;

import java.util.ArrayList;
import java.util.List;

/**
 * The recent spans of time in which the truth was not known. One thread writes, and any may read.
 */
final class Doubts {
  static final long OPEN = Long.MAX_VALUE;

  /** Longer than a suspect is held. */
  private static final long KEPT_MS = 2 * Suspects.HOLD_MS;

  private record Span(long fromMs, long untilMs) {}

  private volatile List<Span> spans = List.of();

  /** Ends any open span as well. */
  void add(long fromMs, long untilMs) {
    List<Span> next = new ArrayList<>();
    long joinedFromMs = fromMs;
    long joinedUntilMs = untilMs;
    for (Span span : spans) {
      if (span.untilMs >= fromMs - Inspector.WINDOW_MS) {
        joinedFromMs = Math.min(joinedFromMs, span.fromMs);
        joinedUntilMs =
            span.untilMs == OPEN ? joinedUntilMs : Math.max(joinedUntilMs, span.untilMs);
      } else if (span.untilMs >= fromMs - KEPT_MS) {
        next.add(span);
      }
    }
    next.add(new Span(joinedFromMs, joinedUntilMs));
    spans = List.copyOf(next);
  }

  void close(long nowMs) {
    if (!spans.isEmpty() && spans.get(spans.size() - 1).untilMs == OPEN) {
      add(nowMs, nowMs);
    }
  }

  boolean overlap(long fromMs, long untilMs) {
    return spans.stream().anyMatch(span -> span.fromMs <= untilMs && span.untilMs >= fromMs);
  }
}
