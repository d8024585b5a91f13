package multiverse.game.characters;

import com.google.protobuf.InvalidProtocolBufferException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import multiverse.cluster.messages.Epoch;
import multiverse.cluster.messages.ScriptState;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumMap;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;
import org.jspecify.annotations.Nullable;

/** The persistent properties of mobs and objects. A character's are in its own row. */
public final class PropertyTable {
  private static final Logger LOG = LogManager.getLogger();

  private PropertyTable() {}

  /**
   * A save from an older epoch than the stored one, or in a destroyed instance, changes nothing.
   */
  static void save(Handle db, long oid, long instance, Epoch epoch, Map<String, Datum> properties) {
    if (properties.isEmpty()) {
      db.execute(
          "DELETE FROM entity_properties WHERE oid = ? AND (saved_session, saved_hop) <= (?, ?)",
          oid,
          epoch.getSession(),
          epoch.getHop());
      return;
    }
    db.execute(
        """
        INSERT INTO entity_properties AS kept (oid, instance, properties, saved_session, saved_hop)
        SELECT ?, ?, ?, ?, ? WHERE ? = 0 OR EXISTS (SELECT 1 FROM instances WHERE id = ?)
        ON CONFLICT (oid) DO UPDATE SET properties = excluded.properties,
          saved_session = excluded.saved_session, saved_hop = excluded.saved_hop
        WHERE (kept.saved_session, kept.saved_hop) <= (excluded.saved_session, excluded.saved_hop)""",
        oid,
        instance,
        column(properties),
        epoch.getSession(),
        epoch.getHop(),
        instance,
        instance);
  }

  static Argument column(Map<String, Datum> properties) {
    byte[] bytes = bytes(properties);
    return (position, statement, unused) -> statement.setBytes(position, bytes);
  }

  static byte @Nullable [] bytes(Map<String, Datum> properties) {
    return properties.isEmpty()
        ? null
        : DatumMap.newBuilder().putAllFields(properties).build().toByteArray();
  }

  /** From a row with the columns oid and properties. */
  static ScriptState scriptState(ResultSet row) throws SQLException {
    byte[] bytes = row.getBytes("properties");
    if (bytes == null) {
      return ScriptState.getDefaultInstance();
    }
    ScriptState.Builder scriptState = ScriptState.newBuilder();
    try {
      DatumMap.parseFrom(bytes)
          .getFieldsMap()
          .forEach(
              (name, value) ->
                  scriptState.putProperties(
                      name,
                      ScriptState.Property.newBuilder()
                          .setValue(value)
                          .setPersistent(true)
                          .build()));
    } catch (InvalidProtocolBufferException e) {
      LOG.error(
          "The stored properties of OID {} are damaged, and it starts without them",
          row.getLong("oid"));
    }
    return scriptState.build();
  }
}
