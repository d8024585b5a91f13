package multiverse.platform.role;

import multiverse.platform.bus.OwnerThread;

/**
 * The one thread that owns a role's state. Any thread may call {@code execute}; tasks run in order,
 * and one that throws is logged and does not stop the loop. Timers are set and cancelled only on
 * the loop.
 */
public interface Loop extends OwnerThread {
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

  /** Whether the caller is running on this loop. */
  boolean isCurrent();

  /** Called where a role's state changes. It does nothing unless assertions are on. */
  @Override
  default void assertCurrent() {
    assert isCurrent()
        : "A role's state was touched outside its loop, on " + Thread.currentThread().getName();
  }
}
