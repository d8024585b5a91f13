package multiverse.game.characters;

import com.google.common.collect.ImmutableSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import multiverse.game.changes.ChangeTable;
import multiverse.game.changes.Locks;
import multiverse.game.chat.BlockedTable;
import multiverse.game.friends.FriendTable;
import multiverse.platform.text.CharacterNames;
import multiverse.protocol.CharacterList;
import multiverse.protocol.CharacterSummary;
import multiverse.protocol.Datum;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/** An account's characters. */
public final class CharacterTable {
  private CharacterTable() {}

  public static CharacterList list(Handle db, long accountId) {
    Map<Long, CharacterSummary.Builder> characters = new LinkedHashMap<>();
    db.select(
            """
            SELECT c.oid, c.name, p.name AS property, p.value FROM characters c
            LEFT JOIN character_properties p ON p.oid = c.oid WHERE c.account_id = ? ORDER BY c.oid\
            """,
            accountId)
        .reduceResultSet(
            characters,
            (found, row, unused) -> {
              CharacterSummary.Builder character =
                  found.computeIfAbsent(
                      row.getLong("oid"), oid -> CharacterSummary.newBuilder().setOid(oid));
              character.setName(row.getString("name"));
              if (row.getString("property") != null) {
                character.putProperties(row.getString("property"), row.getString("value"));
              }
              return found;
            });
    CharacterList.Builder list = CharacterList.newBuilder();
    characters.values().forEach(list::addCharacters);
    return list.build();
  }

  /** Makes one that has no properties of the script's. */
  public static boolean create(Handle db, long accountId, String name, Map<String, String> chosen) {
    return create(db, accountId, name, chosen, Map.of());
  }

  /**
   * Returns false if the name is taken, or looks like one that is.
   *
   * @param chosen what the client sent
   * @param properties what the script made of that
   */
  public static boolean create(
      Handle db,
      long accountId,
      String name,
      Map<String, String> chosen,
      Map<String, Datum> properties) {
    long oid =
        Rows.number(db, "UPDATE counters SET value = value + 1 WHERE name = 'oid' RETURNING value");
    String nameKey = CharacterNames.nameKey(name);
    String skeleton = CharacterNames.skeleton(name);
    // The counter's lock keeps every other new name out until the commit.
    if (Rows.exist(
        db,
        "SELECT oid FROM characters WHERE name_key = ? OR name_skeleton = ?",
        nameKey,
        skeleton)) {
      return false;
    }
    db.execute(
        "INSERT INTO characters (oid, account_id, name, name_key, name_skeleton, has_starter,"
            + " properties) VALUES (?, ?, ?, ?, ?, ?, ?)",
        oid,
        accountId,
        name,
        nameKey,
        skeleton,
        StarterTable.claim(db, accountId),
        PropertyTable.column(properties));
    chosen.forEach(
        (key, value) ->
            db.execute(
                "INSERT INTO character_properties (oid, name, value) VALUES (?, ?, ?)",
                oid,
                key,
                value));
    return true;
  }

  /** False if no character has this name in any case, though one may look like it. */
  public static boolean hasNamed(Handle db, String name) {
    return Rows.exist(
        db, "SELECT oid FROM characters WHERE name_key = ?", CharacterNames.nameKey(name));
  }

  /** A caller that deletes several characters takes these first, all at once. */
  public static Set<Long> locksForDeletion(Handle db, long oid) {
    return ImmutableSet.<Long>builder()
        .add(oid)
        .addAll(FriendTable.listing(db, oid))
        .addAll(BlockedTable.blockersOf(db, oid))
        .build();
  }

  /** Returns false if the account has no such character. */
  public static boolean delete(Handle db, long accountId, long oid) {
    if (!Rows.exist(
        db, "SELECT oid FROM characters WHERE oid = ? AND account_id = ?", oid, accountId)) {
      return false;
    }
    Locks.takeAllOf(db, () -> locksForDeletion(db, oid));
    ChangeTable.mark(db, BlockedTable.SUBJECT, BlockedTable.blockersOf(db, oid));
    ChangeTable.mark(db, FriendTable.SUBJECT, FriendTable.listing(db, oid));
    StarterTable.returnUnused(db, oid);
    db.execute("DELETE FROM character_properties WHERE oid = ?", oid);
    db.execute("DELETE FROM characters WHERE oid = ?", oid);
    return true;
  }
}
