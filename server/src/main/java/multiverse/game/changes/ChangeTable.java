package multiverse.game.changes;

import java.util.Collection;
import java.util.List;
import multiverse.store.Dialect;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/**
 * Notes whose stored state has changed, in the transaction that changes it. A player's social role
 * finds the note whatever becomes of the process that wrote it.
 *
 * <p>SQLite commits in the order of a counter, so a reader's place is a value of that counter.
 * PostgreSQL commits in any order. There a note's version is its transaction's id, and a reader's
 * place is a snapshot, which also lists the transactions that had yet to end.
 */
public final class ChangeTable {
  /** {@code subject} says which of the player's things has changed. */
  public record Change(long oid, String subject) {}

  /** {@code place} is where the next read goes on. */
  public record News(List<Change> changes, String place) {}

  // Each is one statement, so that the place and the changes belong together.
  private static final String SQLITE_NEWS =
      """
      SELECT 0 AS oid, CAST(value AS TEXT) AS subject, 0 AS version FROM counters WHERE name = 'social'
      UNION ALL SELECT oid, subject, version FROM social_changes WHERE version > CAST(:place AS BIGINT)
      ORDER BY version\
      """;

  /** A version above today's ids was written by an older release, or on another server. */
  private static final String POSTGRES_NEWS =
      """
      SELECT 0 AS oid, CAST(txid_current_snapshot() AS TEXT) AS subject, 0 AS version
      UNION ALL SELECT oid, subject, version FROM social_changes
        WHERE version >= txid_snapshot_xmax(CAST(:place AS txid_snapshot))
        AND version < txid_snapshot_xmax(txid_current_snapshot())
      UNION ALL SELECT oid, subject, version FROM social_changes
        WHERE version = ANY (ARRAY(SELECT txid_snapshot_xip(CAST(:place AS txid_snapshot))))
      ORDER BY version\
      """;

  private ChangeTable() {}

  /** The transaction must hold the characters' {@link Locks}. */
  public static void mark(Handle db, String subject, Collection<Long> oids) {
    if (oids.isEmpty()) {
      return;
    }
    long version =
        Dialect.isPostgres(db) ? Rows.number(db, "SELECT txid_current()") : Serials.next(db);
    for (long oid : oids) {
      db.execute(
          """
          INSERT INTO social_changes (oid, subject, version) VALUES (?, ?, ?)
          ON CONFLICT (oid, subject) DO UPDATE SET version = excluded.version\
          """,
          oid,
          subject,
          version);
    }
  }

  /**
   * What has been committed since an earlier read. Without a place, there are no changes. Call it
   * through {@code Store.read}: a snapshot takes its own transaction for ended.
   */
  public static News since(Handle db, @Nullable String place) {
    Query query = db.createQuery(Dialect.isPostgres(db) ? POSTGRES_NEWS : SQLITE_NEWS);
    List<Change> rows =
        query
            .bind("place", place)
            .map((row, unused) -> new Change(row.getLong("oid"), row.getString("subject")))
            .list();
    return new News(rows.subList(1, rows.size()), rows.get(0).subject);
  }
}
