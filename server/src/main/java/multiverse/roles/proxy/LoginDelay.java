package multiverse.roles.proxy;

import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import multiverse.platform.role.Loop;

/**
 * Has logins wait while a world manager is behind. Otherwise a rush of them would take the CPU from
 * those who are playing, until their requests had to be refused.
 */
final class LoginDelay {
  private static final long MAX_ANSWER_DELAY_MS = 200;
  private static final long RETRY_MS = 250;

  /** Five seconds in all, which is well within the time that a login may take. */
  private static final int MAX_RETRIES = 20;

  private final Loop loop;
  private final LongSupplier answerDelayMs;
  private final LongAdder delayedLogins;

  LoginDelay(Loop loop, LongSupplier answerDelayMs, LongAdder delayedLogins) {
    this.loop = loop;
    this.answerDelayMs = answerDelayMs;
    this.delayedLogins = delayedLogins;
  }

  /** Drops the login if its client goes meanwhile. */
  void runWhenWorldKeepsUp(Connection connection, Runnable login) {
    tryToRun(connection, login, 0);
  }

  private void tryToRun(Connection connection, Runnable login, int retries) {
    if (!connection.client.isOpen()) {
      return;
    }
    if (retries == MAX_RETRIES || answerDelayMs.getAsLong() <= MAX_ANSWER_DELAY_MS) {
      login.run();
      return;
    }
    if (retries == 0) {
      delayedLogins.increment();
    }
    // The wait is the server's, and must not count towards a short handshake timeout.
    connection.renewDeadline();
    loop.schedule(RETRY_MS, () -> tryToRun(connection, login, retries + 1));
  }
}
