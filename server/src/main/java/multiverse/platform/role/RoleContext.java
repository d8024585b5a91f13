package multiverse.platform.role;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import multiverse.platform.bus.Bus;
import multiverse.settings.Settings;
import multiverse.store.Store;
import multiverse.time.Clock;
import org.jdbi.v3.core.Handle;

/**
 * Everything that a role may touch.
 *
 * @param name such as {@code proxy_1}: letters, digits and underscores, unique among live members
 * @param random unpredictable outside tests, since tickets come from it
 * @param bus delivers on {@code loop}
 */
public record RoleContext(
    String name,
    Loop loop,
    Clock clock,
    RandomGenerator random,
    Bus bus,
    Store store,
    Settings settings,
    RequestWatch requests,
    Trust trust) {

  /** Runs store work off the loop, and one of the callbacks on it. */
  public <T> void inStore(
      String callName,
      Function<Handle, T> work,
      Consumer<T> onCommit,
      Consumer<Throwable> onFailure) {
    onLoop(store.submit(callName, work), onCommit, onFailure);
  }

  /** As {@link #inStore}, for {@link Store#submitDurably}. */
  public <T> void inStoreDurably(
      String callName,
      Function<Handle, T> work,
      Consumer<T> onDurable,
      Consumer<Throwable> onFailure) {
    onLoop(store.submitDurably(callName, work), onDurable, onFailure);
  }

  /** As {@link #inStore}, for {@link Store#read}. */
  public <T> void readStore(
      String callName,
      Function<Handle, T> work,
      Consumer<T> onRead,
      Consumer<Throwable> onFailure) {
    onLoop(store.read(callName, work), onRead, onFailure);
  }

  /** Runs one of the callbacks on the loop when a call to the store has ended. */
  public <T> void onLoop(
      CompletableFuture<T> call, Consumer<T> onResult, Consumer<Throwable> onFailure) {
    loop.assertCurrent();
    CompletableFuture<?> unused =
        call.whenComplete(
            (result, failure) ->
                loop.execute(
                    () -> {
                      if (failure == null) {
                        onResult.accept(result);
                      } else {
                        onFailure.accept(failure);
                      }
                    }));
  }
}
