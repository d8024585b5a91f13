package multiverse.game.chat;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import multiverse.protocol.BlockedList;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Which character has blocked which. A row changes only under the locks of both. */
public final class BlockedTable {
  public static final String SUBJECT = "blocked";

  private BlockedTable() {}

  /** By name. Players with empty lists are left out. */
  public static Map<Long, BlockedList> read(Handle db, List<Long> oids) {
    Map<Long, BlockedList.Builder> lists = new HashMap<>();
    db.createQuery(
            """
            SELECT b.blocker, c.oid, c.name FROM blocked_players b JOIN characters c ON c.oid = b.blocked
            WHERE b.blocker IN (<oids>) ORDER BY c.name_key""")
        .bindList("oids", Rows.padded(oids))
        .reduceResultSet(
            lists,
            (found, row, unused) -> {
              found
                  .computeIfAbsent(row.getLong("blocker"), blocker -> BlockedList.newBuilder())
                  .addEntriesBuilder()
                  .setOid(row.getLong("oid"))
                  .setName(row.getString("name"));
              return found;
            });
    return Map.copyOf(Maps.transformValues(lists, BlockedList.Builder::build));
  }

  public static BlockedList read(Handle db, long oid) {
    return read(db, List.of(oid)).getOrDefault(oid, BlockedList.getDefaultInstance());
  }

  /** Those who have blocked this character. */
  public static List<Long> blockersOf(Handle db, long oid) {
    return Rows.numbers(db, "SELECT blocker FROM blocked_players WHERE blocked = ?", oid);
  }

  /** Why the sender may not invite, befriend or make an offer to the recipient, or null. */
  public static @Nullable String objection(Handle db, long sender, long recipient) {
    List<Long> blockers =
        Rows.numbers(
            db,
            "SELECT blocker FROM blocked_players WHERE (blocker = ? AND blocked = ?) OR (blocker = ? AND blocked = ?)",
            sender,
            recipient,
            recipient,
            sender);
    if (blockers.isEmpty()) {
      return null;
    }
    return blockers.contains(sender)
        ? "You have blocked that player"
        : "That player does not take requests from you";
  }

  public static void add(Handle db, long blocker, long blocked) {
    db.execute(
        "INSERT INTO blocked_players (blocker, blocked) VALUES (?, ?) ON CONFLICT DO NOTHING",
        blocker,
        blocked);
  }

  public static void remove(Handle db, long blocker, long blocked) {
    db.execute("DELETE FROM blocked_players WHERE blocker = ? AND blocked = ?", blocker, blocked);
  }
}
