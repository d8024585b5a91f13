package multiverse.platform.role;

import java.util.concurrent.Executor;

/**
 * The one thread that owns a role's state. Any thread may call {@code execute}; tasks run in order,
 * and one that throws is logged and does not stop the loop.
 */
public interface Loop extends Executor {
  /** Something scheduled. */
  @FunctionalInterface
  interface Timer {
    void cancel();
  }

  Timer schedule(long delayMs, Runnable task);

  /** Repeats with this pause between runs, so that a stall is not followed by a burst. */
  Timer every(long periodMs, Runnable task);

  /** A monotonic reading, for measuring how long work takes. */
  long nanoTime();
}
