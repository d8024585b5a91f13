package multiverse.app.cli;

import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** Waits for other processes, which can only be watched by looking. */
final class Wait {
  private static final long POLL_MS = 20;

  @FunctionalInterface
  interface Condition {
    boolean holds() throws IOException;
  }

  private Wait() {}

  /** Returns false if the time runs out first. */
  static boolean until(long timeoutMs, Condition condition)
      throws IOException, InterruptedException {
    long startNanos = System.nanoTime();
    while (!condition.holds()) {
      if (System.nanoTime() - startNanos > TimeUnit.MILLISECONDS.toNanos(timeoutMs)) {
        return false;
      }
      Thread.sleep(POLL_MS);
    }
    return true;
  }
}
