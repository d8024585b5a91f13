package multiverse.cluster.ownership;

/**
 * How long one world manager takes to answer a batch of requests. A repeat is a new batch, so
 * messages that the bus loses do not count as delay.
 */
final class AnswerDelay {
  /** An older answer says nothing of the present. */
  private static final long CURRENT_MS = 1000;

  /** After a mere stall the late answers come in a burst, and do not keep coming for so long. */
  private static final long OVERLOAD_AFTER_MS = 3000;

  private static final long OVERLOAD_DELAY_MS = 1000;

  /** The delay that refusals keep an overloaded world manager at. */
  private static final long TARGET_DELAY_MS = 250;

  /** An overload is over when nothing had to be refused for this long. */
  private static final long OVERLOAD_LASTS_MS = 10_000;

  private long answeredMs;
  private long delayMs;
  private long lateSinceMs;
  private long overloadedUntilMs;

  void onAnswer(long sentMs, long nowMs) {
    if (Math.min(latestMs(nowMs), nowMs - sentMs) <= OVERLOAD_DELAY_MS) {
      lateSinceMs = nowMs;
    } else if (nowMs - lateSinceMs >= OVERLOAD_AFTER_MS) {
      overloadedUntilMs = nowMs + OVERLOAD_LASTS_MS;
    }
    delayMs = nowMs - sentMs;
    answeredMs = nowMs;
  }

  long latestMs(long nowMs) {
    return nowMs - answeredMs > CURRENT_MS ? 0 : delayMs;
  }

  /** True if the world manager has been falling behind for a while, and is behind now. */
  boolean isOverloaded(long nowMs) {
    if (nowMs >= overloadedUntilMs || latestMs(nowMs) <= TARGET_DELAY_MS) {
      return false;
    }
    overloadedUntilMs = nowMs + OVERLOAD_LASTS_MS;
    return true;
  }
}
