package multiverse.game.economy;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import multiverse.game.changes.ChangeTable;
import multiverse.game.changes.Locks;
import multiverse.protocol.Goods;
import multiverse.protocol.Inventory;
import multiverse.protocol.Item;
import multiverse.protocol.Purchase;
import multiverse.protocol.UniqueItem;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Changes inventories, and records each change under its key. A refusal is returned and not thrown,
 * since the transaction is shared with other players' changes. Tell nobody of an outcome until its
 * transaction is durable.
 */
public final class Ledger {
  public static final int MAX_KEY_CHARACTERS = 100;

  /** In {@link ChangeTable}, for all but purchases: a buyer has its receipt. */
  public static final String SUBJECT = "inventory";

  private static final long MAX_PURCHASE_COUNT = 1_000_000;

  /** How a change ended. A refused one leaves its key free. */
  public enum Status {
    APPLIED,
    REPEATED,
    REFUSED
  }

  /**
   * The result of a change.
   *
   * @param refusal for a player to read; empty unless it was refused
   * @param inventories as they now stand, by OID; empty if it was refused
   */
  public record Outcome(Status status, String refusal, Map<Long, Inventory> inventories) {
    public static Outcome refused(String why) {
      return new Outcome(Status.REFUSED, why, Map.of());
    }

    public static Outcome of(Status status) {
      return new Outcome(status, "", Map.of());
    }

    public Inventory inventoryOf(long oid) {
      return Objects.requireNonNull(inventories.get(oid));
    }
  }

  private Ledger() {}

  /** It may take a character past an item's limit, so that no reward is lost. */
  public static Outcome grant(
      Handle db, Catalogue catalogue, long oid, String key, Goods goods, long nowMs) {
    return apply(
        db,
        catalogue,
        () -> Change.gain(Change.Kind.GRANT, oid, checkKey(key), catalogue.check(goods)),
        nowMs);
  }

  public static Outcome buy(
      Handle db, Catalogue catalogue, long oid, Purchase purchase, long nowMs) {
    String terms = purchase.getCount() + " " + Catalogue.canonical(purchase.getItem());
    Outcome outcome = apply(db, catalogue, () -> price(catalogue, oid, purchase, terms), nowMs);
    // The store may have changed since the first try, which must still get its answer.
    if (outcome.status == Status.REFUSED
        && isKey(purchase.getKey())
        && termsOf(db, oid, Change.Kind.BUY.label() + ":" + purchase.getKey())
            .equals(Optional.of(terms))) {
      return new Outcome(Status.REPEATED, "", Map.of(oid, InventoryTable.read(db, catalogue, oid)));
    }
    return outcome;
  }

  /** Throws IllegalArgumentException. */
  public static String checkKey(String key) {
    if (!isKey(key)) {
      throw new IllegalArgumentException(
          "A key has 1 to " + MAX_KEY_CHARACTERS + " characters, and no control characters");
    }
    return key;
  }

  /** {@code request} throws IllegalArgumentException to refuse. */
  static Outcome apply(Handle db, Catalogue catalogue, Supplier<Change> request, long nowMs) {
    Change change;
    try {
      change = request.get();
    } catch (IllegalArgumentException e) {
      return Outcome.refused(String.valueOf(e.getMessage()));
    }
    Locks.take(db, change.sides().keySet());
    SortedMap<Long, Inventory> inventories = new TreeMap<>();
    for (long oid : new TreeSet<>(change.sides().keySet())) {
      Inventory inventory = open(db, catalogue, oid, nowMs);
      if (inventory == null) {
        return Outcome.refused("There is no character with the OID " + oid);
      }
      inventories.put(oid, inventory);
    }
    Optional<String> earlier = termsOf(db, change.owner(), change.storedKey());
    if (earlier.isPresent()) {
      return earlier.get().equals(change.terms())
          ? new Outcome(Status.REPEATED, "", inventories)
          : Outcome.refused("That key was used for something else: " + earlier.get());
    }
    for (Map.Entry<Long, Inventory> entry : inventories.entrySet()) {
      String obstacle = obstacle(catalogue, change, entry.getKey(), entry.getValue().getGoods());
      if (obstacle != null) {
        return Outcome.refused(obstacle);
      }
    }
    for (UniqueItem copy : newCopies(change)) {
      if (InventoryTable.isHeld(db, copy)) {
        return Outcome.refused(
            "Someone holds the " + copy.getItem() + " with the id " + copy.getId() + " already");
      }
    }
    record(db, change, inventories, nowMs);
    if (change.kind() != Change.Kind.BUY) {
      ChangeTable.mark(db, SUBJECT, inventories.keySet());
    }
    return new Outcome(Status.APPLIED, "", inventories);
  }

  private static Change price(Catalogue catalogue, long oid, Purchase purchase, String terms) {
    Item item = catalogue.item(purchase.getItem());
    if (!item.hasPrice()) {
      throw new IllegalArgumentException(item.getName() + " is not for sale");
    }
    if (purchase.hasMaxPrice() && item.getPrice() > purchase.getMaxPrice()) {
      throw new IllegalArgumentException(
          item.getName() + " now costs " + item.getPrice() + " coins");
    }
    if (purchase.getCount() < 1 || purchase.getCount() > MAX_PURCHASE_COUNT) {
      throw new IllegalArgumentException("A purchase is of 1 to " + MAX_PURCHASE_COUNT + " items");
    }
    Change.Side side =
        new Change.Side(
            Goods.newBuilder().setCoins(item.getPrice() * purchase.getCount()).build(),
            Goods.newBuilder().putItems(item.getName(), purchase.getCount()).build());
    return new Change(Change.Kind.BUY, oid, checkKey(purchase.getKey()), terms, Map.of(oid, side));
  }

  /**
   * Needs the character's lock. Gives a new inventory the starter. Null if there is no such
   * character.
   */
  static @Nullable Inventory open(Handle db, Catalogue catalogue, long oid, long nowMs) {
    long version = InventoryTable.raiseVersion(db, oid);
    if (version != 1) {
      return version == 0 ? null : InventoryTable.read(db, catalogue, oid);
    }
    Map<Long, Inventory> fresh =
        new TreeMap<>(Map.of(oid, Inventory.newBuilder().setVersion(version).build()));
    record(
        db,
        Change.gain(Change.Kind.START, oid, "", InventoryTable.starter(db, catalogue, oid)),
        fresh,
        nowMs);
    return fresh.get(oid);
  }

  private static @Nullable String obstacle(
      Catalogue catalogue, Change change, long oid, Goods goods) {
    String who =
        oid == change.owner() || change.sides().size() == 1 ? "You have " : "The other player has ";
    Change.Side side = Objects.requireNonNull(change.sides().get(oid));
    String lack = lack(goods, side.loses());
    if (lack != null) {
      return who + lack;
    }
    Amounts gain = side.gain();
    Amounts after = Amounts.of(goods).plus(gain);
    if (after.copyCount() > UniqueItems.MAX_HELD) {
      return who + "no room for more than " + UniqueItems.MAX_HELD + " unique items";
    }
    Amounts counts = after.byName();
    for (Map.Entry<String, Long> gained : gain.byName().byItem().entrySet()) {
      String name = gained.getKey();
      Item item = change.mayPassLimits() ? null : catalogue.items().get(name);
      long limit = item == null ? Amounts.MAX : item.getLimit();
      if (gained.getValue() > 0 && counts.get(name) > limit) {
        return who + "no room for more than " + limit + " " + name;
      }
    }
    return null;
  }

  /** Why the wanted goods cannot be taken, as it goes on after "You have ", or null. */
  static @Nullable String lack(Goods goods, Goods wanted) {
    Amounts held = Amounts.of(goods);
    for (Map.Entry<String, Long> need : Amounts.of(wanted).byItem().entrySet()) {
      if (!UniqueItems.isKey(need.getKey()) && held.get(need.getKey()) < need.getValue()) {
        return "fewer than " + need.getValue() + " " + need.getKey();
      }
    }
    return UniqueItems.lack(goods, wanted.getUniqueItemsList());
  }

  /** Those that someone gets, and that nobody loses in the same change. */
  private static List<UniqueItem> newCopies(Change change) {
    Collection<Change.Side> sides = change.sides().values();
    return sides.stream()
        .flatMap(side -> side.gets().getUniqueItemsList().stream())
        .filter(
            copy -> sides.stream().allMatch(side -> UniqueItems.find(side.loses(), copy).isEmpty()))
        .toList();
  }

  /** Brings {@code inventories} up to date as well. */
  private static void record(
      Handle db, Change change, Map<Long, Inventory> inventories, long nowMs) {
    db.execute(
        "INSERT INTO ledger_changes (owner, change_key, kind, terms, entries, at_ms) VALUES (?, ?,"
            + " ?, ?, ?, ?)",
        change.owner(),
        change.storedKey(),
        change.kind().label(),
        change.terms(),
        change.sides().values().stream().mapToLong(side -> side.gain().byItem().size()).sum(),
        nowMs);
    inventories.forEach(
        (oid, before) -> {
          Amounts gain = Objects.requireNonNull(change.sides().get(oid)).gain();
          Amounts held = Amounts.of(before.getGoods());
          for (String item : gain.byItem().keySet()) {
            db.execute(
                "INSERT INTO ledger_entries (owner, change_key, oid, item, amount) VALUES (?, ?, ?,"
                    + " ?, ?)",
                change.owner(),
                change.storedKey(),
                oid,
                item,
                gain.get(item));
            InventoryTable.set(db, oid, item, held.get(item) + gain.get(item));
          }
        });
    // Only now, since a copy must have left its old holder.
    inventories.replaceAll(
        (oid, before) -> {
          Change.Side side = Objects.requireNonNull(change.sides().get(oid));
          InventoryTable.describeCopies(
              db, oid, before.getVersion(), side.gets().getUniqueItemsList());
          Amounts after = Amounts.of(before.getGoods()).plus(side.gain());
          return after.copyCount() > 0
              ? InventoryTable.readStored(db, oid)
              : before.toBuilder().setGoods(after.toGoods()).build();
        });
  }

  private static Optional<String> termsOf(Handle db, long owner, String storedKey) {
    return db.select(
            "SELECT terms FROM ledger_changes WHERE owner = ? AND change_key = ?", owner, storedKey)
        .map((row, unused) -> row.getString(1))
        .findOne();
  }

  private static boolean isKey(String key) {
    return !key.isEmpty()
        && key.codePointCount(0, key.length()) <= MAX_KEY_CHARACTERS
        && key.chars().noneMatch(Character::isISOControl);
  }
}
