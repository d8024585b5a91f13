package multiverse.game.characters;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/**
 * Gives a session the stored properties to build on, and refuses earlier sessions' saves from then
 * on. The world managers' own fences cannot promise that, because they die with their processes.
 */
public final class SessionFences {
  /** A session of a character, or of a mob or object that the script declares. */
  public record Session(long oid, long number, long instance) {}

  private SessionFences() {}

  /** Returns the properties by OID. Those who were deleted, or whose instance was, have none. */
  public static Map<Long, StoredProperties> raiseAndRead(
      Handle db, List<Session> characters, List<Session> mobs) {
    // Rows are locked in the order in which saves lock them.
    raise(
        db,
        """
        INSERT INTO entity_properties AS kept
          (oid, instance, properties, saved_session, saved_hop, fence_session)
        SELECT :oid, :instance, '', 0, 0, :session
        WHERE :instance = 0 OR EXISTS (SELECT 1 FROM instances WHERE id = :instance)
        ON CONFLICT (oid) DO UPDATE SET fence_session = :session
        WHERE kept.fence_session < :session\
        """,
        mobs);
    raise(
        db,
        "UPDATE characters SET fence_session = :session WHERE oid = :oid AND fence_session <"
            + " :session",
        characters);
    Map<Long, StoredProperties> stored =
        new HashMap<>(StoredProperties.ofCharacters(db, oids(characters)));
    stored.putAll(StoredProperties.ofMobs(db, oids(mobs)));
    return stored;
  }

  private static void raise(Handle db, String sql, List<Session> sessions) {
    if (sessions.isEmpty()) {
      return;
    }
    try (PreparedBatch batch = db.prepareBatch(sql)) {
      sessions.stream()
          .sorted(Comparator.comparingLong(Session::oid))
          .forEach(
              one ->
                  batch.add(
                      Map.of("oid", one.oid, "session", one.number, "instance", one.instance)));
      batch.execute();
    }
  }

  private static List<Long> oids(List<Session> sessions) {
    return sessions.stream().map(Session::oid).toList();
  }
}
