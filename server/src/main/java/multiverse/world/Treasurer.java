package multiverse.world;

import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import multiverse.ledger.Catalogue;
import multiverse.ledger.InventoryTable;
import multiverse.ledger.Ledger;
import multiverse.messages.ChangesHint;
import multiverse.messages.Topics;
import multiverse.places.Places;
import multiverse.protocol.Goods;
import multiverse.rules.Belongings;
import multiverse.rules.Declined;
import multiverse.runtime.RoleContext;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Takes hooks' requests straight to the ledger, so that they need no social role. */
final class Treasurer implements Belongings {
  @FunctionalInterface
  private interface Posting {
    Ledger.Outcome apply(
        Handle db, Catalogue catalogue, long oid, String key, Goods goods, long nowMs);
  }

  private final RoleContext context;
  private final Places places;

  Treasurer(RoleContext context, Places places) {
    this.context = context;
    this.places = places;
  }

  @Override
  public CompletableFuture<Goods> read(long oid) {
    Catalogue catalogue = places.world().catalogue();
    CompletableFuture<Goods> result = new CompletableFuture<>();
    context.readStore(
        "read_inventory",
        db -> InventoryTable.read(db, catalogue, oid).getGoods(),
        result::complete,
        failure -> result.completeExceptionally(new Declined("The database is unavailable")));
    return result;
  }

  @Override
  public CompletableFuture<Boolean> grant(long oid, Goods goods, @Nullable String key) {
    return post("grant", Ledger::grant, oid, goods, key);
  }

  @Override
  public CompletableFuture<Boolean> take(long oid, Goods goods, @Nullable String key) {
    return post("take", Ledger::take, oid, goods, key);
  }

  private CompletableFuture<Boolean> post(
      String callName, Posting posting, long oid, Goods goods, @Nullable String given) {
    Catalogue catalogue = places.world().catalogue();
    // Checked here too, so that a slip in the script is a fault with a line number.
    Goods checked = catalogue.check(goods);
    String key =
        given == null
            ? new UUID(context.random().nextLong(), context.random().nextLong()).toString()
            : Ledger.checkKey(given);
    long nowMs = context.clock().nowMs();
    CompletableFuture<Boolean> result = new CompletableFuture<>();
    context.inStoreDurably(
        callName,
        db -> posting.apply(db, catalogue, oid, key, checked, nowMs),
        outcome -> {
          if (outcome.status() == Ledger.Status.REFUSED) {
            result.completeExceptionally(new Declined(outcome.refusal()));
          } else {
            context.bus().publish(Topics.SOCIAL_CHANGES, ChangesHint.getDefaultInstance());
            result.complete(outcome.status() == Ledger.Status.APPLIED);
          }
        },
        failure ->
            result.completeExceptionally(
                new Declined("The database did not confirm the change: try again")));
    return result;
  }
}
