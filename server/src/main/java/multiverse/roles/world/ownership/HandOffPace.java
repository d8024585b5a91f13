package multiverse.roles.world.ownership;

/**
 * Lets hand-offs start slowly after the territory has changed. A world manager that has just
 * started has compiled nothing yet, and would keep hundreds frozen for seconds if they came at
 * once. Those who wait for their turn play on where they are.
 */
final class HandOffPace {
  private static final int FIRST_HAND_OFFS = 4;
  private static final long DOUBLING_MS = 800;

  /** By then 16,000 have had their turn, well within the default time for a drain. */
  private static final long SLOW_START_MS = 12 * DOUBLING_MS;

  private long startMs = Long.MIN_VALUE / 2;
  private long granted;

  void restart(long nowMs) {
    startMs = nowMs;
    granted = 0;
  }

  boolean tryTake(long nowMs) {
    long elapsedMs = nowMs - startMs;
    if (elapsedMs < SLOW_START_MS
        && granted >= FIRST_HAND_OFFS * Math.pow(2, (double) elapsedMs / DOUBLING_MS)) {
      return false;
    }
    granted++;
    return true;
  }
}
