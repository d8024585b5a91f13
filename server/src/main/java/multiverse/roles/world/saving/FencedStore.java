package multiverse.roles.world.saving;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import multiverse.cluster.territory.TerritoryTable;
import multiverse.platform.role.RoleContext;
import multiverse.store.Store;
import org.jdbi.v3.core.Handle;

/** The store as a world manager's work sees it: it takes no write once the others gave it up. */
public final class FencedStore implements Store {
  private final Store store;
  private final Supplier<String> managerId;

  FencedStore(Store store, Supplier<String> managerId) {
    this.store = store;
    this.managerId = managerId;
  }

  /** Each write counts under the id that the world manager has when it asks. */
  public static RoleContext around(RoleContext context, Supplier<String> managerId) {
    return new RoleContext(
        context.name(),
        context.loop(),
        context.clock(),
        context.random(),
        context.bus(),
        new FencedStore(context.store(), managerId),
        context.settings(),
        context.requests(),
        context.trust());
  }

  @Override
  public <T> CompletableFuture<T> submit(String callName, Function<Handle, T> work) {
    return store.submit(callName, fenced(work));
  }

  @Override
  public <T> CompletableFuture<T> submitDurably(String callName, Function<Handle, T> work) {
    return store.submitDurably(callName, fenced(work));
  }

  @Override
  public <T> CompletableFuture<T> read(String callName, Function<Handle, T> work) {
    return store.read(callName, work);
  }

  private <T> Function<Handle, T> fenced(Function<Handle, T> work) {
    String id = managerId.get();
    return db -> {
      TerritoryTable.requireMember(db, id);
      return work.apply(db);
    };
  }
}
