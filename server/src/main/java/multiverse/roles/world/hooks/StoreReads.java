package multiverse.roles.world.hooks;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import multiverse.game.hooks.Declined;
import multiverse.platform.role.RoleContext;
import org.jdbi.v3.core.Handle;

/** Reads the store for a hook. */
final class StoreReads {
  private StoreReads() {}

  /** Completes on the loop, and fails with Declined. */
  static <T> CompletableFuture<T> read(
      RoleContext context, String callName, Function<Handle, T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    context.readStore(
        callName,
        work,
        result::complete,
        failure -> result.completeExceptionally(new Declined("The database is unavailable")));
    return result;
  }
}
