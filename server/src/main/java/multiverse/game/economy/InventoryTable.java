package multiverse.game.economy;

import java.util.SortedMap;
import java.util.TreeMap;
import multiverse.protocol.Goods;
import multiverse.protocol.Inventory;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/** What each character holds now. Only {@link Ledger} changes it. */
public final class InventoryTable {
  private InventoryTable() {}

  /** Writes nothing, so it suits {@code Store.read}. */
  public static Inventory read(Handle db, Catalogue catalogue, long oid) {
    SortedMap<String, Long> held = new TreeMap<>();
    // One statement, so that the version and the holdings belong together.
    long version =
        db.select(
                """
                SELECT i.version, h.item, h.amount FROM inventories i
                LEFT JOIN holdings h ON h.oid = i.oid WHERE i.oid = ?\
                """,
                oid)
            .reduceResultSet(
                0L,
                (none, row, unused) -> {
                  if (row.getString(2) != null) {
                    held.put(row.getString(2), row.getLong(3));
                  }
                  return row.getLong(1);
                });
    return Inventory.newBuilder()
        .setVersion(version)
        .setGoods(version == 0 ? starter(db, catalogue, oid) : new Amounts(held).toGoods())
        .build();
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
