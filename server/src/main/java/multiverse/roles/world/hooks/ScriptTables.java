package multiverse.roles.world.hooks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import multiverse.game.hooks.Declined;
import multiverse.game.tables.RowTable;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Datum;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads the script's tables for hooks. Changes to rows go through {@link ScriptInventory}. */
public final class ScriptTables {
  /**
   * One hook's time to update a row. Without turns, n updates at once would need n² tries. They
   * only save work: the store itself refuses a change to a row that is no longer as it was read.
   */
  public final class Turn {
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final HookContext hook;
    private final List<String> row;
    private final CompletableFuture<?> begun;
    private Loop.@Nullable Timer limit;

    private Turn(HookContext hook, List<String> row, CompletableFuture<?> begun) {
      this.hook = hook;
      this.row = row;
      this.begun = begun;
    }

    /** Reads the row once the turn has begun. Each try renews the turn. */
    public CompletableFuture<Datum> read() {
      return begun.thenCompose(
          unused -> {
            renew();
            return get(row.get(0), row.get(1));
          });
    }

    public void end() {
      if (limit != null) {
        limit.cancel();
      }
      lastTurns.remove(row, this);
      ended.complete(true);
    }

    private void renew() {
      if (limit != null) {
        limit.cancel();
      }
      limit = context.loop().schedule(hook.isClosed() ? 0 : MAX_TRY_MS, this::end);
    }
  }

  /** So that a hook that has been paused does not hold the others up. */
  private static final long MAX_TRY_MS = 500;

  private final RoleContext context;
  private final Map<List<String>, Turn> lastTurns = new HashMap<>();

  ScriptTables(RoleContext context) {
    this.context = context;
  }

  public CompletableFuture<Datum> get(String table, String key) {
    return StoreReads.read(context, "read_row", db -> RowTable.get(db, table, key));
  }

  public CompletableFuture<List<RowTable.Row>> list(
      String table, String prefix, @Nullable String after, int limit) {
    return listing(db -> RowTable.list(db, table, prefix, after, limit));
  }

  public CompletableFuture<List<RowTable.Row>> top(
      String table, String field, boolean lowest, int limit) {
    return listing(db -> RowTable.top(db, table, field, lowest, limit));
  }

  public Turn queueFor(HookContext hook, String table, String key) {
    List<String> row = List.of(table, key);
    Turn last = lastTurns.get(row);
    Turn turn =
        new Turn(hook, row, last == null ? CompletableFuture.completedFuture(true) : last.ended);
    lastTurns.put(row, turn);
    var unused = turn.begun.thenRun(turn::renew);
    return turn;
  }

  private CompletableFuture<List<RowTable.Row>> listing(Function<Handle, RowTable.Listing> work) {
    return StoreReads.read(context, "list_rows", work)
        .thenApply(
            listing -> {
              if (!listing.isWhole()) {
                throw new Declined(
                    "The rows take more than "
                        + RowTable.MAX_LIST_BYTES
                        + " bytes: lower the limit");
              }
              return listing.rows();
            });
  }
}
