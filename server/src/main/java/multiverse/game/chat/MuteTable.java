package multiverse.game.chat;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/** Each account's latest mute. Changes are numbered, so that a reader can ask for what is new. */
public final class MuteTable {
  /** An unmute is a change to {@link Mute#NONE}. */
  public record Change(long accountId, long number, Mute mute) {}

  private MuteTable() {}

  public static void set(Handle db, long accountId, Mute mute) {
    // The counter's lock makes the commits come in the order of their numbers.
    long number =
        Rows.number(
            db, "UPDATE counters SET value = value + 1 WHERE name = 'mutes' RETURNING value");
    db.execute(
        """
        INSERT INTO mutes (account_id, number, until_ms, reason) VALUES (?, ?, ?, ?)
        ON CONFLICT (account_id) DO UPDATE
        SET number = excluded.number, until_ms = excluded.until_ms, reason = excluded.reason""",
        accountId,
        number,
        mute.untilMs(),
        mute.reason());
  }

  /** It may have run out. */
  public static Mute of(Handle db, long accountId) {
    return db.select("SELECT until_ms, reason FROM mutes WHERE account_id = ?", accountId)
        .map((row, unused) -> mute(row))
        .findOne()
        .orElse(Mute.NONE);
  }

  /** Those of these characters, of which there is at least one, whose accounts are muted. */
  public static Set<Long> mutedAmong(Handle db, List<Long> oids, long nowMs) {
    return db.createQuery(
            """
            SELECT c.oid FROM characters c JOIN mutes m ON m.account_id = c.account_id
            WHERE c.oid IN (<oids>) AND m.until_ms > :now""")
        .bindList("oids", Rows.padded(oids))
        .bind("now", nowMs)
        .mapTo(Long.class)
        .set();
  }

  /** Oldest first. */
  public static List<Change> since(Handle db, long number) {
    return db.select("SELECT * FROM mutes WHERE number > ? ORDER BY number", number)
        .map(
            (row, unused) ->
                new Change(row.getLong("account_id"), row.getLong("number"), mute(row)))
        .list();
  }

  private static Mute mute(ResultSet row) throws SQLException {
    return new Mute(row.getLong("until_ms"), row.getString("reason"));
  }
}
