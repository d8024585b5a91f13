package multiverse.simpleclient.agents;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * How long agents wait for each other.
 *
 * @param joinMs for all to be there at the start
 * @param silenceMs before one that has stopped answering counts as lost
 * @param interrupted true once the user has told this process to stop
 */
public record AgentTimeouts(long joinMs, long silenceMs, BooleanSupplier interrupted) {
  private static final long POLL_MS = 20;

  /** Returns false if the time to join runs out first, or the user does. */
  boolean awaitAtStart(BooleanSupplier condition) {
    long startNanos = System.nanoTime();
    await(
        () ->
            condition.getAsBoolean() || interrupted.getAsBoolean() || msSince(startNanos) > joinMs);
    return condition.getAsBoolean();
  }

  static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MS));
    }
  }

  static long msSince(long nanos) {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
  }
}
