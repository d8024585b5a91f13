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
   * A save from an older epoch than the stored one changes nothing. Nor does one in a destroyed
   * instance, whose rows are gone.
   */
  static void save(Handle db, long oid, Epoch epoch, Map<String, Datum> properties) {
    db.execute(
        """
        UPDATE entity_properties SET properties = ?, saved_session = ?, saved_hop = ?
        WHERE oid = ? AND fence_session <= ? AND (saved_session, saved_hop) <= (?, ?)\
        """,
        DatumMap.newBuilder().putAllFields(properties).build().toByteArray(),
        epoch.getSession(),
        epoch.getHop(),
        oid,
        epoch.getSession(),
        epoch.getSession(),
        epoch.getHop());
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
