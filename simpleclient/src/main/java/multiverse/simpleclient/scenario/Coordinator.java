package multiverse.simpleclient.scenario;

import java.util.concurrent.CompletableFuture;
import multiverse.protocol.Datum;
import org.jspecify.annotations.Nullable;

/**
 * How copies of scenarios find each other. Thread-safe; futures may complete on any thread, and
 * fail with a {@link BotException}.
 */
public interface Coordinator {
  int MAX_TICKETS = 100_000;
  int MAX_NAMES = 10_000;

  /**
   * Puts a ticket at the end of a queue. It fails if {@link #MAX_TICKETS} are waiting in all.
   *
   * @param owner names the copy that places it, and is unique in this process only
   */
  CompletableFuture<@Nullable Void> place(String queue, long owner, Datum ticket);

  /**
   * Takes the oldest ticket that another owner placed, waiting for one if need be, or fails with
   * {@link BotException.Timeout}. The caller may cancel the future, which then takes none.
   */
  CompletableFuture<Datum> take(String queue, long owner, long timeoutMs);

  /** Counts the callers with this name, from 0. Roles are dealt out by it. */
  CompletableFuture<Long> nextTurn(String name);
}
