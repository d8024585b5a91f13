package multiverse.roles.mob;

import java.util.List;
import java.util.Map;
import multiverse.cluster.messages.SpawnOrder;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;
import org.jspecify.annotations.Nullable;

/** How the mobs of a running world differ from what its script declares. */
public final class MobTable {
  /** The session of a spawned mob's last row, which no other can replace. */
  public static final long ENDED = Long.MAX_VALUE;

  /**
   * One mob that a script has spawned, or that was despawned.
   *
   * @param absentUntilMs with {@link #ENDED}, when the row may be deleted
   * @param order set while a spawned mob lives
   */
  public record Row(
      long oid, long instance, long session, long absentUntilMs, @Nullable SpawnOrder order) {
    /** The rule by which {@link #write} keeps one of two rows for a mob. */
    public boolean replaces(Row other) {
      return session > other.session
          || (session == other.session && absentUntilMs <= other.absentUntilMs);
    }

    public boolean isSpent(long nowMs) {
      return session == ENDED && absentUntilMs < nowMs;
    }
  }

  /** Rows in the order of writing, the last one's version, and the counter 'mobs_deleted'. */
  public record Page(List<Row> rows, long lastVersion, long deletedVersion) {}

  /** The table at a glance. */
  public record Summary(long version, boolean isEmpty) {}

  private MobTable() {}

  public static Summary summarize(Handle db) {
    return new Summary(
        counter(db, "mobs"), Rows.numbers(db, "SELECT oid FROM mobs LIMIT 1").isEmpty());
  }

  /**
   * Clears away what an earlier run of the world has left, unless the table has changed since that
   * version, which shows that the world is running.
   */
  public static void startAfresh(Handle db, long version, long nowMs) {
    String raise = "UPDATE counters SET value = value + 1 WHERE name = 'mobs' AND value = ?";
    if (db.execute(raise, version) == 1) {
      db.execute("DELETE FROM mobs");
      db.execute("UPDATE counters SET value = ? WHERE name = 'mobs_deleted'", version + 1);
      // Mobs' sessions are readings of the clock, which may have been set back since.
      // Hop 1 keeps the row newer than a mob that has nothing saved, so that it is still restored.
      db.execute(
          "UPDATE entity_properties SET saved_session = 0, saved_hop = 1 WHERE saved_session >= ?",
          nowMs);
      db.execute("UPDATE entity_properties SET fence_session = 0 WHERE fence_session >= ?", nowMs);
    }
  }

  public static void write(Handle db, List<Row> rows) {
    if (rows.isEmpty()) {
      return;
    }
    long version = takeVersions(db, rows.size()) - rows.size();
    for (Row row : rows) {
      byte[] order = row.order == null ? null : row.order.toByteArray();
      db.execute(
          """
          INSERT INTO mobs AS kept (oid, instance, version, session, absent_until_ms, spawn_order)
          VALUES (?, ?, ?, ?, ?, ?)
          ON CONFLICT (oid) DO UPDATE SET version = excluded.version, session = excluded.session,
            absent_until_ms = excluded.absent_until_ms, spawn_order = excluded.spawn_order
          WHERE (excluded.session, kept.absent_until_ms) >= (kept.session, excluded.absent_until_ms)\
          """,
          row.oid,
          row.instance,
          ++version,
          row.session,
          row.absentUntilMs,
          (Argument) (position, statement, unused) -> statement.setBytes(position, order));
    }
  }

  public static Page readAfter(Handle db, long version, int limit) {
    List<Map.Entry<Long, Row>> found =
        db.select("SELECT * FROM mobs WHERE version > ? ORDER BY version LIMIT ?", version, limit)
            .map(
                (row, unused) ->
                    Map.entry(
                        row.getLong("version"),
                        new Row(
                            row.getLong("oid"),
                            row.getLong("instance"),
                            row.getLong("session"),
                            row.getLong("absent_until_ms"),
                            Rows.message(row, "spawn_order", SpawnOrder.parser()))))
            .list();
    // The counter is read last, so that it covers any deletion that the rows show.
    return new Page(
        found.stream().map(Map.Entry::getValue).toList(),
        found.isEmpty() ? version : found.get(found.size() - 1).getKey(),
        counter(db, "mobs_deleted"));
  }

  /** Deletes spent rows, and those of instances that are gone. */
  public static void purge(Handle db, long nowMs) {
    takeVersions(db, 0);
    String spent = " FROM mobs WHERE session = ? AND absent_until_ms < ?";
    long latest = Rows.numbers(db, "SELECT COALESCE(MAX(version), 0)" + spent, ENDED, nowMs).get(0);
    if (latest > 0) {
      db.execute("DELETE" + spent, ENDED, nowMs);
      db.execute(
          "UPDATE counters SET value = ? WHERE name = 'mobs_deleted' AND value < ?",
          latest,
          latest);
    }
    db.execute("DELETE FROM mobs WHERE instance NOT IN (SELECT 0 UNION SELECT id FROM instances)");
  }

  /** Other writers wait for this transaction, so versions are committed in order. */
  private static long takeVersions(Handle db, int count) {
    String sql = "UPDATE counters SET value = value + ? WHERE name = 'mobs' RETURNING value";
    return Rows.numbers(db, sql, count).get(0);
  }

  private static long counter(Handle db, String name) {
    return Rows.numbers(db, "SELECT value FROM counters WHERE name = ?", name).get(0);
  }
}
