package multiverse.game.friends;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import multiverse.game.changes.Locks;
import multiverse.game.hooks.Declined;
import multiverse.platform.text.CharacterNames;
import multiverse.protocol.Availability;
import multiverse.protocol.Friend;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/** Who has asked whom to be friends. */
public final class FriendTable {
  public static final String SUBJECT = "friends";

  private FriendTable() {}

  public static Optional<Long> characterNamed(Handle db, String name) {
    String key = CharacterNames.nameKey(name.strip());
    // No name has a control character, and PostgreSQL fails on one of them.
    return key.chars().anyMatch(Character::isISOControl)
        ? Optional.empty()
        : Rows.numbers(db, "SELECT oid FROM characters WHERE name_key = ?", key).stream().findAny();
  }

  /** Locks a character and the one with that name, and returns the latter. Throws Declined. */
  public static long lockWithNamed(Handle db, long oid, String name) {
    Locks.takeAllOf(db, () -> List.of(oid, characterNamed(db, name).orElse(oid)));
    return characterNamed(db, name)
        .orElseThrow(() -> new Declined("No character is named \"%.40s\"".formatted(name)));
  }

  /** By name, with everyone offline. Players with empty lists are left out. */
  public static Map<Long, List<Friend>> read(Handle db, List<Long> oids) {
    return db.createQuery(
            """
            SELECT f.owner, c.oid, c.name, SUM(f.way) AS way FROM (
              SELECT sender AS owner, recipient AS other, 1 AS way FROM friend_requests WHERE sender IN (<oids>)
              UNION ALL SELECT recipient, sender, -1 FROM friend_requests WHERE recipient IN (<oids>)
            ) f JOIN characters c ON c.oid = f.other
            GROUP BY f.owner, c.oid, c.name, c.name_key ORDER BY c.name_key""")
        .bindList("oids", Rows.padded(oids))
        .reduceResultSet(
            new HashMap<Long, List<Friend>>(),
            (lists, row, unused) -> {
              lists
                  .computeIfAbsent(row.getLong("owner"), owner -> new ArrayList<>())
                  .add(
                      Friend.newBuilder()
                          .setOid(row.getLong("oid"))
                          .setName(row.getString("name"))
                          .setBond(bond(row.getInt("way")))
                          .setAvailability(Availability.OFFLINE)
                          .build());
              return lists;
            });
  }

  /** Those whose lists show this character. */
  public static List<Long> listing(Handle db, long oid) {
    return Rows.numbers(
        db,
        "SELECT sender FROM friend_requests WHERE recipient = ? UNION SELECT recipient FROM friend_requests WHERE sender = ?",
        oid,
        oid);
  }

  public static void ask(Handle db, long sender, long recipient) {
    db.execute(
        "INSERT INTO friend_requests (sender, recipient) VALUES (?, ?) ON CONFLICT DO NOTHING",
        sender,
        recipient);
  }

  public static void part(Handle db, long one, long other) {
    String sql = "DELETE FROM friend_requests WHERE sender = ? AND recipient = ?";
    db.execute(sql, one, other);
    db.execute(sql, other, one);
  }

  private static Friend.Bond bond(int way) {
    return way == 0 ? Friend.Bond.MUTUAL : way > 0 ? Friend.Bond.ASKED : Friend.Bond.ASKING;
  }
}
