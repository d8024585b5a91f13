package multiverse.game.characters;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import multiverse.cluster.messages.Epoch;
import multiverse.cluster.messages.Epochs;
import multiverse.cluster.messages.ScriptState;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/**
 * An entity's persistent properties as they are stored.
 *
 * @param epoch of the owner that stored them
 * @param fenceSession see {@link SessionFences}
 */
public record StoredProperties(Epoch epoch, long fenceSession, ScriptState scriptState) {
  public boolean refusesSaveOf(Epoch writer) {
    return fenceSession > writer.getSession() || Epochs.compare(epoch, writer) > 0;
  }

  /** By OID. */
  public static Map<Long, StoredProperties> ofCharacters(Handle db, List<Long> oids) {
    return read(db, "characters", oids);
  }

  /** By OID, without the mobs and objects that have no row. */
  public static Map<Long, StoredProperties> ofMobs(Handle db, List<Long> oids) {
    return read(db, "entity_properties", oids);
  }

  private static Map<Long, StoredProperties> read(Handle db, String table, List<Long> oids) {
    if (oids.isEmpty()) {
      return Map.of();
    }
    return db.select(
            "SELECT oid, properties, saved_session, saved_hop, fence_session FROM "
                + table
                + " WHERE oid IN (<oids>)")
        .bindList("oids", Rows.padded(oids))
        .map(
            (row, unused) ->
                Map.entry(
                    row.getLong("oid"),
                    new StoredProperties(
                        Epochs.of(row.getLong("saved_session"), row.getLong("saved_hop")),
                        row.getLong("fence_session"),
                        PropertyTable.scriptState(row))))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
