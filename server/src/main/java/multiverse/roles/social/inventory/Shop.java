package multiverse.roles.social.inventory;

import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.InventoryTable;
import multiverse.game.economy.Ledger;
import multiverse.game.economy.Trades;
import multiverse.game.instances.WorldTemplates;
import multiverse.metrics.Metric;
import multiverse.platform.role.NamedCounters;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Reason;
import multiverse.protocol.Receipt;
import multiverse.protocol.SocialEvent;
import multiverse.protocol.SocialReply;
import multiverse.protocol.SocialRequest.BodyCase;
import multiverse.protocol.Trade;
import multiverse.roles.social.dispatch.Call;
import multiverse.roles.social.dispatch.OnlinePlayer;
import multiverse.roles.social.dispatch.Service;
import multiverse.roles.social.dispatch.SocialDispatcher;
import org.jdbi.v3.core.Handle;

/**
 * Takes players' requests to the ledger, and tells them of changes that others made. It keeps no
 * copy of an inventory, so any role may change one, and a role that dies loses nothing.
 */
public final class Shop implements Service {
  private static final long RETRY_MS = 1000;

  private final SocialDispatcher dispatcher;
  private final RoleContext context;
  private final WorldTemplates templates;

  /** Accepted offers. */
  @Metric private final LongAdder tradeCount = new LongAdder();

  /** Those that were made, and are durable. */
  @Metric private final NamedCounters changesByKind = new NamedCounters();

  /** Those whose key had been used already. */
  @Metric private final NamedCounters repeatsByKind = new NamedCounters();

  @Metric private final NamedCounters refusalsByKind = new NamedCounters();

  public Shop(SocialDispatcher dispatcher, WorldTemplates templates) {
    this.dispatcher = dispatcher;
    this.templates = templates;
    context = dispatcher.context();
    dispatcher.on(
        BodyCase.READ_CATALOGUE,
        call -> call.reply(SocialReply.newBuilder().setCatalogue(catalogue().list())));
    dispatcher.on(BodyCase.READ_INVENTORY, this::readInventory);
    dispatcher.on(BodyCase.READ_TRADES, this::readTrades);
    dispatcher.on(BodyCase.BUY, this::buy);
    dispatcher.on(BodyCase.OFFER_TRADE, this::offer);
    dispatcher.on(BodyCase.ANSWER_TRADE, this::answer);
    dispatcher.changes().watch(Ledger.SUBJECT, this::showInventory);
    dispatcher.changes().watch(Trades.SUBJECT, this::showTrades);
  }

  /** The player's previous home may have died before it sent the latest changes. */
  @Override
  public void onHome(OnlinePlayer player) {
    if (!player.isFresh()) {
      showInventory(player);
      showTrades(player);
    }
  }

  /** Only until the proxy has heard of the starting inventory. From then on it reads for itself. */
  private void readInventory(Call call) {
    Catalogue catalogue = catalogue();
    long oid = call.player().oid();

    context.readStore(
        "read_inventory",
        db -> InventoryTable.read(db, catalogue, oid),
        inventory -> call.reply(SocialReply.newBuilder().setInventory(inventory)),
        call::onStoreFailure);
  }

  private void readTrades(Call call) {
    long oid = call.player().oid();
    long nowMs = context.clock().nowMs();
    context.readStore(
        "read_trades",
        db -> Trades.recent(db, oid, nowMs),
        trades -> call.reply(SocialReply.newBuilder().setTrades(trades)),
        call::onStoreFailure);
  }

  private void buy(Call call) {
    Catalogue catalogue = catalogue();
    long oid = call.player().oid();
    long nowMs = context.clock().nowMs();
    change(
        call,
        "buy",
        db -> Ledger.buy(db, catalogue, oid, call.request().getBuy(), nowMs),
        Function.identity(),
        outcome ->
            call.reply(
                SocialReply.newBuilder()
                    .setReceipt(
                        Receipt.newBuilder()
                            .setRepeated(outcome.status() == Ledger.Status.REPEATED)
                            .setInventory(outcome.inventoryOf(oid)))));
  }

  private void offer(Call call) {
    Catalogue catalogue = catalogue();
    long oid = call.player().oid();
    long nowMs = context.clock().nowMs();
    trade(
        call,
        "offer_trade",
        db -> Trades.offer(db, catalogue, oid, call.request().getOfferTrade(), nowMs));
  }

  private void answer(Call call) {
    Catalogue catalogue = catalogue();
    long oid = call.player().oid();
    long nowMs = context.clock().nowMs();
    trade(
        call,
        "answer_trade",
        db -> Trades.answer(db, catalogue, oid, call.request().getAnswerTrade(), nowMs));
  }

  private void trade(Call call, String kind, Function<Handle, Trades.Outcome> work) {
    change(
        call,
        kind,
        work,
        Trades.Outcome::change,
        outcome -> {
          if (outcome.change().status() == Ledger.Status.APPLIED
              && outcome.trade().getState() == Trade.State.DONE) {
            tradeCount.increment();
          }
          call.reply(SocialReply.newBuilder().setTrade(outcome.trade()));
          dispatcher.changes().hint();
        });
  }

  private <T> void change(
      Call call,
      String kind,
      Function<Handle, T> work,
      Function<T, Ledger.Outcome> outcomeOf,
      Consumer<T> onMade) {
    context.inStoreDurably(
        kind,
        work,
        result -> {
          Ledger.Outcome outcome = outcomeOf.apply(result);
          if (outcome.status() == Ledger.Status.REFUSED) {
            refusalsByKind.add(kind);
            call.refuse(Reason.BAD_REQUEST, outcome.refusal());
          } else {
            (outcome.status() == Ledger.Status.APPLIED ? changesByKind : repeatsByKind).add(kind);
            onMade.accept(result);
          }
        },
        call::onStoreFailure);
  }

  private void showInventory(OnlinePlayer player) {
    Catalogue catalogue = catalogue();
    show(
        player,
        "read_inventory",
        db ->
            SocialEvent.newBuilder()
                .setInventory(InventoryTable.read(db, catalogue, player.oid())));
  }

  private void showTrades(OnlinePlayer player) {
    long nowMs = context.clock().nowMs();
    show(
        player,
        "read_trades",
        db -> SocialEvent.newBuilder().setTrades(Trades.recent(db, player.oid(), nowMs)));
  }

  private void show(
      OnlinePlayer player, String callName, Function<Handle, SocialEvent.Builder> read) {
    if (player.isHome()) {
      context.readStore(
          callName,
          read,
          event -> player.show(event.build()),
          failure -> context.loop().schedule(RETRY_MS, () -> show(player, callName, read)));
    }
  }

  private Catalogue catalogue() {
    return templates.world().catalogue();
  }
}
