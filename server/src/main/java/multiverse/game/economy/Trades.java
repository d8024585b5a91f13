package multiverse.game.economy;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import multiverse.game.changes.ChangeTable;
import multiverse.game.changes.Locks;
import multiverse.game.changes.Serials;
import multiverse.game.chat.BlockedTable;
import multiverse.platform.text.CharacterNames;
import multiverse.protocol.Goods;
import multiverse.protocol.Inventory;
import multiverse.protocol.Trade;
import multiverse.protocol.TradeAnswer;
import multiverse.protocol.TradeList;
import multiverse.protocol.TradeOffer;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/**
 * Offers between two characters. Nothing is set aside for one: accepting it moves both sides in one
 * change, or is refused.
 */
public final class Trades {
  public static final long LIFETIME_MS = 120_000;
  public static final int MAX_OPEN_FROM_ONE = 10;
  public static final int MAX_OPEN_TO_ONE = 50;

  /** In {@link ChangeTable}. */
  public static final String SUBJECT = "trades";

  private static final int ENDED_LISTED = 10;
  private static final int MAX_KINDS_A_SIDE = 20;

  /** So that a list of all of a player's open trades fits in one message on the bus. */
  private static final int MAX_COPIES_A_SIDE = 8;

  /** How long after its expiry an offer's key, or a second answer, is still recognised. */
  private static final long MEMORY_MS = 86_400_000;

  /** {@code trade} is the default instance if the offer or answer was refused. */
  public record Outcome(Ledger.Outcome change, Trade trade) {
    private static Outcome refused(String why) {
      return new Outcome(Ledger.Outcome.refused(why), Trade.getDefaultInstance());
    }

    private static Outcome of(Ledger.Status status, Trade trade) {
      return new Outcome(Ledger.Outcome.of(status), trade);
    }
  }

  private record Party(long oid, String name) {}

  private Trades() {}

  /** The character's open trades and the last few that ended, oldest first. Writes nothing. */
  public static TradeList recent(Handle db, long oid, long nowMs) {
    List<Trade> trades =
        select(
            db,
            nowMs,
            """
            (sender = ? AND expiry_ms > ?) OR (recipient = ? AND expiry_ms > ?)
            ORDER BY CASE state WHEN 'OPEN' THEN 0 ELSE 1 END, id DESC LIMIT ?\
            """,
            oid,
            nowMs,
            oid,
            nowMs,
            MAX_OPEN_FROM_ONE + MAX_OPEN_TO_ONE);
    long open = trades.stream().filter(trade -> trade.getState() == Trade.State.OPEN).count();
    return TradeList.newBuilder()
        .addAllTrades(
            trades.stream()
                .limit(open + ENDED_LISTED)
                .sorted(Comparator.comparingLong(Trade::getId))
                .toList())
        .build();
  }

  /** It replaces the sender's open offer to the same character. */
  public static Outcome offer(
      Handle db, Catalogue catalogue, long sender, TradeOffer offer, long nowMs) {
    Trade.Builder trade = Trade.newBuilder().setSender(sender).setExpiryMs(nowMs + LIFETIME_MS);
    try {
      Ledger.checkKey(offer.getKey());
      trade.setGive(side(catalogue, offer.getGive())).setWant(side(catalogue, offer.getWant()));
    } catch (IllegalArgumentException e) {
      return Outcome.refused(String.valueOf(e.getMessage()));
    }
    // PostgreSQL takes no NUL, and no name has one.
    Optional<Party> recipient =
        find(db, "name_key", CharacterNames.nameKey(offer.getTo().strip().replace('\0', '\n')));
    if (recipient.isEmpty()) {
      return Outcome.refused("There is no character named \"%.64s\"".formatted(offer.getTo()));
    }
    trade.setRecipient(recipient.get().oid).setRecipientName(recipient.get().name);
    Locks.take(db, List.of(sender, trade.getRecipient()));
    trade.setId(Serials.next(db));
    Inventory own = Ledger.open(db, catalogue, sender, nowMs);
    Optional<Party> self = find(db, "oid", sender);
    if (own == null || self.isEmpty()) {
      return Outcome.refused("Your character was deleted");
    }
    List<Trade> earlier = select(db, nowMs, "sender = ? AND offer_key = ?", sender, offer.getKey());
    if (!earlier.isEmpty()) {
      Trade first = earlier.get(0);
      return first.getRecipient() == trade.getRecipient()
              && Amounts.of(first.getGive()).equals(Amounts.of(trade.getGive()))
              && Amounts.of(first.getWant()).equals(Amounts.of(trade.getWant()))
          ? Outcome.of(Ledger.Status.REPEATED, first)
          : Outcome.refused("That key was used for another offer");
    }
    return add(db, offer.getKey(), trade.setSenderName(self.get().name), own, nowMs);
  }

  public static Outcome answer(
      Handle db, Catalogue catalogue, long oid, TradeAnswer answer, long nowMs) {
    Supplier<List<Trade>> read =
        () ->
            select(
                db, nowMs, "id = ? AND (sender = ? OR recipient = ?)", answer.getTrade(), oid, oid);
    List<Trade> found = read.get();
    if (found.isEmpty()) {
      return Outcome.refused("You have no trade " + answer.getTrade());
    }
    Locks.take(db, List.of(found.get(0).getSender(), found.get(0).getRecipient()));
    // Read again, or a yes and a no could both succeed.
    Trade trade = read.get().stream().findAny().orElse(found.get(0));
    Trade.State wanted = answer.getAccept() ? Trade.State.DONE : Trade.State.CLOSED;
    if (answer.getAccept() && oid != trade.getRecipient()) {
      return Outcome.refused("Only " + trade.getRecipientName() + " can accept your offer");
    }
    if (trade.getState() == wanted) {
      return Outcome.of(Ledger.Status.REPEATED, trade);
    }
    if (trade.getState() != Trade.State.OPEN) {
      return Outcome.refused(
          answer.getAccept() ? "That offer is no longer open" : "That trade is already made");
    }
    tellBoth(db, trade);
    if (!answer.getAccept()) {
      return Outcome.of(Ledger.Status.APPLIED, end(db, trade, wanted));
    }
    Ledger.Outcome swap = Ledger.apply(db, catalogue, () -> swap(catalogue, trade), nowMs);
    return swap.status() == Ledger.Status.REFUSED
        ? Outcome.refused(swap.refusal())
        : new Outcome(swap, end(db, trade, wanted));
  }

  /** Closes the open offers between two characters, whose locks the transaction must hold. */
  public static void closeBetween(Handle db, long one, long other, long nowMs) {
    for (long sender : List.of(one, other)) {
      for (Trade open : openOnes(db, "sender", sender, nowMs)) {
        if (open.getRecipient() == one || open.getRecipient() == other) {
          tellBoth(db, end(db, open, Trade.State.CLOSED));
        }
      }
    }
  }

  private static Outcome add(
      Handle db, String key, Trade.Builder trade, Inventory own, long nowMs) {
    long sender = trade.getSender();
    Amounts give = Amounts.of(trade.getGive());

    if (trade.getRecipient() == sender) {
      return Outcome.refused("You cannot trade with yourself");
    }
    String objection = BlockedTable.objection(db, sender, trade.getRecipient());
    if (objection != null) {
      return Outcome.refused(objection);
    }
    if (give.byItem().isEmpty() && Amounts.of(trade.getWant()).byItem().isEmpty()) {
      return Outcome.refused("An offer must give or want something");
    }
    String lack = Ledger.lack(own.getGoods(), trade.getGive());
    if (lack != null) {
      return Outcome.refused("You have " + lack);
    }
    trade.setGive(described(trade.getGive(), own.getGoods()));
    if (trade.getWant().getUniqueItemsCount() > 0) {
      Goods theirs = InventoryTable.readStored(db, trade.getRecipient()).getGoods();
      lack = UniqueItems.lack(theirs, trade.getWant().getUniqueItemsList());
      if (lack != null) {
        return Outcome.refused(trade.getRecipientName() + " has " + lack);
      }
      trade.setWant(described(trade.getWant(), theirs));
    }
    List<Trade> sent = openOnes(db, "sender", sender, nowMs);
    List<Trade> replaced =
        sent.stream().filter(old -> old.getRecipient() == trade.getRecipient()).toList();
    if (replaced.isEmpty() && sent.size() >= MAX_OPEN_FROM_ONE) {
      return Outcome.refused("You have " + MAX_OPEN_FROM_ONE + " offers open already");
    }
    if (replaced.isEmpty()
        && openOnes(db, "recipient", trade.getRecipient(), nowMs).size() >= MAX_OPEN_TO_ONE) {
      return Outcome.refused(trade.getRecipientName() + " has too many offers to answer");
    }
    db.execute("DELETE FROM trades WHERE sender = ? AND expiry_ms < ?", sender, nowMs - MEMORY_MS);
    db.execute(
        "INSERT INTO trades (id, sender, offer_key, recipient, state, expiry_ms, offer) VALUES (?,"
            + " ?, ?, ?, 'OPEN', ?, ?)",
        trade.getId(),
        sender,
        key,
        trade.getRecipient(),
        trade.getExpiryMs(),
        trade.build().toByteArray());
    replaced.forEach(old -> end(db, old, Trade.State.CLOSED));
    tellBoth(db, trade.build());
    return Outcome.of(Ledger.Status.APPLIED, trade.build());
  }

  /** With each copy's present properties, which it must still have when the trade is made. */
  private static Goods described(Goods side, Goods held) {
    Goods.Builder described = side.toBuilder().clearUniqueItems();
    side.getUniqueItemsList()
        .forEach(copy -> described.addUniqueItems(UniqueItems.find(held, copy).orElseThrow()));
    return described.build();
  }

  /** The script may have been reloaded since the offer, so its sides are checked again. */
  private static Change swap(Catalogue catalogue, Trade trade) {
    Goods give = side(catalogue, trade.getGive());
    Goods want = side(catalogue, trade.getWant());
    return new Change(
        Change.Kind.TRADE,
        trade.getRecipient(),
        Long.toString(trade.getId()),
        "(" + Amounts.of(want) + ") to " + trade.getSender() + " for (" + Amounts.of(give) + ")",
        Map.of(
            trade.getSender(),
            new Change.Side(give, want),
            trade.getRecipient(),
            new Change.Side(want, give)));
  }

  private static Goods side(Catalogue catalogue, Goods goods) {
    if (goods.getItemsCount() > MAX_KINDS_A_SIDE) {
      throw new IllegalArgumentException(
          "Each side of a trade has at most " + MAX_KINDS_A_SIDE + " kinds of item");
    }
    if (goods.getUniqueItemsCount() > MAX_COPIES_A_SIDE) {
      throw new IllegalArgumentException(
          "Each side of a trade has at most " + MAX_COPIES_A_SIDE + " unique items");
    }
    Goods checked = catalogue.check(goods);
    for (String name : Amounts.of(checked).byName().byItem().keySet()) {
      if (!name.equals(Amounts.COINS) && !catalogue.item(name).getTradable()) {
        throw new IllegalArgumentException(name + " cannot be traded");
      }
    }
    return checked;
  }

  private static void tellBoth(Handle db, Trade trade) {
    ChangeTable.mark(db, SUBJECT, List.of(trade.getSender(), trade.getRecipient()));
  }

  private static Trade end(Handle db, Trade trade, Trade.State state) {
    db.execute(
        "UPDATE trades SET state = ? WHERE id = ? AND state = 'OPEN'", state.name(), trade.getId());
    return trade.toBuilder().setState(state).build();
  }

  private static Optional<Party> find(Handle db, String column, Object value) {
    return db.select("SELECT oid, name FROM characters WHERE " + column + " = ?", value)
        .map((row, unused) -> new Party(row.getLong(1), row.getString(2)))
        .findOne();
  }

  private static List<Trade> openOnes(Handle db, String column, long oid, long nowMs) {
    return select(db, nowMs, column + " = ? AND expiry_ms > ? AND state = 'OPEN'", oid, nowMs);
  }

  private static List<Trade> select(Handle db, long nowMs, String condition, Object... values) {
    return db.select("SELECT state, offer FROM trades WHERE " + condition, values)
        .map((row, unused) -> parse(row, nowMs))
        .list();
  }

  private static Trade parse(ResultSet row, long nowMs) throws SQLException {
    Trade trade = Objects.requireNonNull(Rows.message(row, "offer", Trade.parser()));
    Trade.State state = Trade.State.valueOf(row.getString("state"));
    boolean expired = state == Trade.State.OPEN && nowMs >= trade.getExpiryMs();
    return trade.toBuilder().setState(expired ? Trade.State.CLOSED : state).build();
  }
}
