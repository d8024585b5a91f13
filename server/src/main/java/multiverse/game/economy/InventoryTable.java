package multiverse.game.economy;

import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import multiverse.protocol.DatumMap;
import multiverse.protocol.Goods;
import multiverse.protocol.Inventory;
import multiverse.protocol.UniqueItem;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/** What each character holds now. Only {@link Ledger} changes it. */
public final class InventoryTable {
  private InventoryTable() {}

  /** Writes nothing, so it suits {@code Store.read}. */
  public static Inventory read(Handle db, Catalogue catalogue, long oid) {
    Inventory stored = readStored(db, oid);
    return stored.getVersion() > 0
        ? stored
        : stored.toBuilder().setGoods(starter(db, catalogue, oid)).build();
  }

  /** Its version is 0 until the first change. */
  public static Inventory readStored(Handle db, long oid) {
    SortedMap<String, Long> held = new TreeMap<>();
    SortedMap<Long, UniqueItem> copies = new TreeMap<>();
    // One statement, so that the version and the holdings belong together.
    long version =
        db.select(
                """
                SELECT i.version, h.item, h.amount, h.acquired, h.properties FROM inventories i
                LEFT JOIN holdings h ON h.oid = i.oid WHERE i.oid = ?\
                """,
                oid)
            .reduceResultSet(
                0L,
                (none, row, unused) -> {
                  String item = row.getString(2);
                  if (item != null && UniqueItems.isKey(item)) {
                    DatumMap properties = Rows.message(row, "properties", DatumMap.parser());
                    copies.put(
                        row.getLong(4),
                        UniqueItems.of(
                            item,
                            Objects.requireNonNullElse(properties, DatumMap.getDefaultInstance())));
                  } else if (item != null) {
                    held.put(item, row.getLong(3));
                  }
                  return row.getLong(1);
                });
    return Inventory.newBuilder()
        .setVersion(version)
        .setGoods(new Amounts(held).toGoods().addAllUniqueItems(copies.values()))
        .build();
  }

  static boolean isHeld(Handle db, UniqueItem copy) {
    return Rows.exist(
        db,
        "SELECT 1 FROM holdings WHERE item = ? AND acquired IS NOT NULL",
        UniqueItems.key(copy));
  }

  /**
   * Gives properties to copies that the character holds. One that it held before keeps its place.
   */
  static void describeCopies(Handle db, long oid, long version, List<UniqueItem> copies) {
    long place = version * UniqueItems.MAX_PER_CHANGE;
    for (UniqueItem copy : copies) {
      db.execute(
          "UPDATE holdings SET properties = ?, acquired = COALESCE(acquired, ?) WHERE oid = ? AND"
              + " item = ?",
          copy.getProperties().toByteArray(),
          place++,
          oid,
          UniqueItems.key(copy));
    }
  }

  /** What the character owns before its first change. */
  static Goods starter(Handle db, Catalogue catalogue, long oid) {
    return Rows.exist(db, "SELECT 1 FROM characters WHERE oid = ? AND NOT has_starter", oid)
        ? Goods.getDefaultInstance()
        : catalogue.starter();
  }

  /**
   * Returns the version, which is 1 if the inventory is new and 0 if there is no such character.
   */
  static long raiseVersion(Handle db, long oid) {
    return db.select(
            """
            INSERT INTO inventories (oid, version) SELECT oid, 1 FROM characters WHERE oid = ?
            ON CONFLICT (oid) DO UPDATE SET version = inventories.version + 1 RETURNING version\
            """,
            oid)
        .map((row, unused) -> row.getLong(1))
        .findOne()
        .orElse(0L);
  }

  static void set(Handle db, long oid, String item, long amount) {
    if (amount == 0) {
      db.execute("DELETE FROM holdings WHERE oid = ? AND item = ?", oid, item);
    } else {
      db.execute(
          """
          INSERT INTO holdings (oid, item, amount) VALUES (?, ?, ?)
          ON CONFLICT (oid, item) DO UPDATE SET amount = excluded.amount\
          """,
          oid,
          item,
          amount);
    }
  }
}
