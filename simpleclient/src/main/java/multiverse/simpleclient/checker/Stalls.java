package multiverse.simpleclient.checker;

/** When one thread of the bots ran so late that a right view could look wrong. */
final class Stalls {
  private static final long STALL_MS = 400;

  private final UncertainSpans past = new UncertainSpans();
  private volatile long ranMs = Long.MAX_VALUE;

  /** For the thread itself. It needs a moment after a stall to read what has piled up. */
  void onRun(long nowMs, long lateMs) {
    if (lateMs > STALL_MS) {
      past.add(nowMs - lateMs, nowMs + STALL_MS);
    }
    ranMs = nowMs;
  }

  /** A stall that still lasts counts too. */
  boolean overlap(long fromMs, long untilMs, long nowMs) {
    long lastMs = ranMs;
    return (lastMs <= untilMs && nowMs - lastMs > STALL_MS) || past.overlap(fromMs, untilMs);
  }
}
