package multiverse.game.changes;

import java.util.Collection;
import java.util.List;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/**
 * Notes whose stored state has changed, in the transaction that changes it. A player's social role
 * finds the note whatever becomes of the process that wrote it.
 */
public final class ChangeTable {
  /** {@code subject} says which of the player's things has changed. */
  public record Change(long oid, String subject, long version) {}

  private ChangeTable() {}

  /**
   * Returns a number that was never returned before. Other transactions that call this wait for
   * this one to end, so versions are committed in order.
   */
  public static long nextVersion(Handle db) {
    return Rows.number(
        db, "UPDATE counters SET value = value + 1 WHERE name = 'social' RETURNING value");
  }

  public static long version(Handle db) {
    return Rows.number(db, "SELECT value FROM counters WHERE name = 'social'");
  }

  public static void mark(Handle db, String subject, Collection<Long> oids) {
    mark(db, subject, oids, nextVersion(db));
  }

  /** With a version that this transaction has drawn. */
  public static void mark(Handle db, String subject, Collection<Long> oids, long version) {
    for (long oid : oids) {
      db.execute(
          """
          INSERT INTO social_changes (oid, subject, version) VALUES (?, ?, ?)
          ON CONFLICT (oid, subject) DO UPDATE SET version = excluded.version""",
          oid,
          subject,
          version);
    }
  }

  public static List<Change> since(Handle db, long version) {
    return db.select(
            "SELECT oid, subject, version FROM social_changes WHERE version > ? ORDER BY version",
            version)
        .map((row, unused) -> new Change(row.getLong(1), row.getString(2), row.getLong(3)))
        .list();
  }
}
