package multiverse.platform.bus;

import java.util.concurrent.Executor;

/** Where a connection to the bus delivers its messages, and the only place that may use it. */
@FunctionalInterface
public interface OwnerThread extends Executor {
  /** Fails if assertions are on and the caller is elsewhere. By default it cannot tell. */
  default void assertCurrent() {}
}
