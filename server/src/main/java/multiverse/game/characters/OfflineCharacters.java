package multiverse.game.characters;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import multiverse.cluster.messages.CharacterChange;
import multiverse.cluster.messages.ScriptStates;
import multiverse.game.changes.ValueDigests;
import multiverse.platform.text.CharacterNames;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumMap;
import multiverse.store.Dialect;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads and changes the persistent properties of characters that no world manager has. */
public final class OfflineCharacters {
  /**
   * A character's row.
   *
   * @param hasLeft it has never played, or the last save of its latest session is stored
   * @param liveMs when that session was last known to go on
   */
  public record Row(
      long oid,
      String name,
      Map<String, Datum> properties,
      long session,
      boolean hasLeft,
      long liveMs) {}

  private OfflineCharacters() {}

  public static Optional<Row> withOid(Handle db, long oid) {
    return find(db, "oid = ?", oid);
  }

  public static Optional<Row> named(Handle db, String name) {
    // PostgreSQL takes no NUL, and no name has one.
    return find(db, "name_key = ?", CharacterNames.nameKey(name.strip().replace('\0', '\n')));
  }

  /**
   * Returns why the change was refused, or null. It is stored as if by a short session of its own.
   * So the store refuses any late save of an earlier session, and the next login prefers it to any
   * copy that a world manager still has.
   */
  public static @Nullable String change(Handle db, CharacterChange change) {
    // The lock keeps a login from starting between the check and the write.
    Row row =
        find(db, "oid = ?" + (Dialect.isPostgres(db) ? " FOR NO KEY UPDATE" : ""), change.getOid())
            .orElse(null);
    if (row == null) {
      return "The character has been deleted";
    } else if (!row.hasLeft && row.session != change.getEndedSession()) {
      return row.name + " has logged in";
    } else if (!ValueDigests.of(row.properties, change.getValuesMap().keySet())
        .equals(change.getExpectedDigest())) {
      return changedSinceRead(row.name);
    }
    Map<String, Datum> properties = new LinkedHashMap<>(row.properties);
    properties.putAll(change.getValuesMap());
    properties.values().removeIf(Datum.getDefaultInstance()::equals);
    if (DatumMap.newBuilder().putAllFields(properties).build().getSerializedSize()
        > ScriptStates.MAX_PROPERTY_BYTES) {
      return "The properties of "
          + row.name
          + " would take more than "
          + ScriptStates.MAX_PROPERTY_BYTES
          + " bytes";
    }
    db.execute(
        """
        UPDATE characters SET properties = ?, session = session + 1, saved_session = session + 1, saved_hop = 0,
          ticket_hash = NULL, resume_hash = NULL, used_resume_hash = NULL WHERE oid = ?\
        """,
        PropertyTable.column(properties),
        row.oid);
    return null;
  }

  public static String changedSinceRead(String name) {
    return "The properties of " + name + " have changed since they were read";
  }

  private static Optional<Row> find(Handle db, String condition, Object value) {
    return db.select(
            "SELECT oid, name, properties, session, resume_hash, live_ms FROM characters WHERE "
                + condition,
            value)
        .map(
            (row, unused) ->
                new Row(
                    row.getLong("oid"),
                    row.getString("name"),
                    ScriptStates.persistentValues(PropertyTable.scriptState(row)),
                    row.getLong("session"),
                    row.getString("resume_hash") == null,
                    row.getLong("live_ms")))
        .findOne();
  }
}
