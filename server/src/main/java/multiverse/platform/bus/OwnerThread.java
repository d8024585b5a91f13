package multiverse.platform.bus;

import java.util.concurrent.Executor;

/** Where a connection to the bus delivers its messages, and the only place that may use it. */
@FunctionalInterface
public interface OwnerThread extends Executor {
  /** Like {@code execute}, but the thread's sockets and timers get a turn first. */
  default void executeAfterOthers(Runnable task) {
    execute(task);
  }

  /** Fails if assertions are on and the caller is elsewhere. By default it cannot tell. */
  default void assertCurrent() {}
}
