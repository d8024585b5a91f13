package multiverse.game.chat;

import java.sql.ResultSet;
import java.sql.SQLException;
import multiverse.protocol.BlockedList;
import org.jdbi.v3.core.Handle;

/**
 * What a proxy must know of a character's chat from the first moment of a session. The times say
 * when its earlier lines will have been earned, at the steady rate.
 */
public record ChatRecord(BlockedList blocked, long nearbyEarnedMs, long socialEarnedMs) {
  /**
   * To be selected from the character's row. Most have blocked nobody, and need no second query.
   */
  public static final String COLUMNS =
      "nearby_chat_earned_ms, social_chat_earned_ms,"
          + " EXISTS (SELECT 1 FROM blocked_players WHERE blocker = characters.oid) AS has_blocked";

  /** From a row with the OID and {@link #COLUMNS}. */
  public static ChatRecord of(Handle db, ResultSet row) throws SQLException {
    return new ChatRecord(
        row.getBoolean("has_blocked")
            ? BlockedTable.read(db, row.getLong("oid"))
            : BlockedList.getDefaultInstance(),
        row.getLong("nearby_chat_earned_ms"),
        row.getLong("social_chat_earned_ms"));
  }

  public static int storeEarned(Handle db, long oid, long nearbyEarnedMs, long socialEarnedMs) {
    return db.execute(
        "UPDATE characters SET nearby_chat_earned_ms = ?, social_chat_earned_ms = ? WHERE oid = ?",
        nearbyEarnedMs,
        socialEarnedMs,
        oid);
  }
}
