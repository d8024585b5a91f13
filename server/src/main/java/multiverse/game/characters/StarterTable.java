package multiverse.game.characters;

import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/** Counts each account's starting inventories, so that new characters are no source of goods. */
final class StarterTable {
  private StarterTable() {}

  /**
   * Returns whether the account's next character gets one. A player's account has one in all. An
   * account without a password has one for each character that it holds at once: whoever may use it
   * may use any number of others too, and a load test plays many characters on one.
   */
  static boolean claim(Handle db, long accountId) {
    // The ids of password accounts are negative.
    long allowed =
        accountId < 0
            ? 1
            : 1
                + Rows.number(
                    db, "SELECT COUNT(*) FROM characters WHERE account_id = ?", accountId);
    return db.execute(
            """
            INSERT INTO starters (account_id, given) VALUES (?, 1)
            ON CONFLICT (account_id) DO UPDATE SET given = starters.given + 1 WHERE starters.given < ?""",
            accountId,
            allowed)
        == 1;
  }

  /** A character that is about to be deleted gives back a starting inventory that it never used. */
  static void returnUnused(Handle db, long oid) {
    db.execute(
        """
        UPDATE starters SET given = given - 1 WHERE account_id IN (
          SELECT account_id FROM characters c WHERE oid = ? AND has_starter
          AND NOT EXISTS (SELECT 1 FROM inventories i WHERE i.oid = c.oid))""",
        oid);
  }
}
