package multiverse.game.changes;

import java.util.concurrent.TimeUnit;
import multiverse.store.Dialect;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/** The ids of changes that were made lately, and that have no entry in the ledger to show it. */
public final class ReceiptTable {
  private static final long LIFETIME_MS = TimeUnit.HOURS.toMillis(24);

  /** In case two processes disagree about the time. */
  private static final long MARGIN_MS = TimeUnit.HOURS.toMillis(1);

  private ReceiptTable() {}

  public static boolean has(Handle db, long id) {
    return Rows.exist(db, "SELECT 1 FROM change_receipts WHERE id = ?", id);
  }

  /** Such a change must not be made, since its receipt may be gone. */
  public static boolean isTooOld(long askedMs, long nowMs) {
    return nowMs - askedMs > LIFETIME_MS;
  }

  public static void add(Handle db, long id, long askedMs) {
    db.execute("INSERT INTO change_receipts (id, asked_ms) VALUES (?, ?)", id, askedMs);
  }

  /** Deletes up to {@code limit}, and waits for no other transaction that is doing the same. */
  public static void deleteExpired(Handle db, long limit, long nowMs) {
    db.execute(
        "DELETE FROM change_receipts WHERE id IN (SELECT id FROM change_receipts WHERE asked_ms < ?"
            + " ORDER BY asked_ms LIMIT ?"
            + (Dialect.isPostgres(db) ? " FOR UPDATE SKIP LOCKED)" : ")"),
        nowMs - LIFETIME_MS - MARGIN_MS,
        limit);
  }
}
