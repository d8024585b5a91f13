package multiverse.store;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Runs SQL off the roles' loops. Thread-safe. */
public interface Store {
  /**
   * Runs the work atomically, and completes once it is committed. It fails at once if the queue is
   * full. Work may run again after a rollback, so it must touch nothing but the handle.
   *
   * @param callName groups the call in the store's figures
   */
  <T> CompletableFuture<T> submit(String callName, Function<Handle, T> work);

  /** As {@link #submit}, but completes only once the commit would outlast a power cut. */
  default <T> CompletableFuture<T> submitDurably(String callName, Function<Handle, T> work) {
    return submit(callName, work);
  }

  /**
   * Runs work that writes nothing, without waiting behind other calls. Each statement sees all that
   * was committed when it began.
   */
  default <T> CompletableFuture<T> read(String callName, Function<Handle, T> work) {
    return submit(callName, work);
  }
}
