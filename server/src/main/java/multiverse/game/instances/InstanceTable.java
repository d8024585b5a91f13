package multiverse.game.instances;

import java.util.List;
import java.util.OptionalLong;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/** The instances that exist. A Listing is the list as it stands after the call. */
public final class InstanceTable {
  /** Its id is never used again. */
  public record Instance(long id, String name, String template) {}

  /** No instance's id is above the version that it was made in. */
  public record Listing(long version, List<Instance> instances) {}

  private InstanceTable() {}

  public static Listing read(Handle db) {
    // One statement, so that the version and the list belong together.
    List<Listing> rows =
        db.select(
                """
                SELECT c.value, i.id, i.name, i.template FROM counters c
                LEFT JOIN instances i ON 1 = 1 WHERE c.name = 'instances' ORDER BY i.id""")
            .map(
                (row, unused) ->
                    new Listing(
                        row.getLong("value"),
                        row.getString("name") == null
                            ? List.of()
                            : List.of(
                                new Instance(
                                    row.getLong("id"),
                                    row.getString("name"),
                                    row.getString("template")))))
            .list();
    return new Listing(
        rows.get(0).version, rows.stream().flatMap(row -> row.instances.stream()).toList());
  }

  /** Adds nothing if the name is taken, or there are {@code limit} already. */
  public static Listing create(Handle db, String name, String template, int limit) {
    insert(db, raiseVersion(db), name, template, limit);
    return read(db);
  }

  public static Listing destroy(Handle db, long id) {
    remove(db, id);
    return read(db);
  }

  /** Notes that a player is on its way in. Returns false if the instance is gone. */
  public static boolean noteEntry(Handle db, long id, long nowMs) {
    return db.execute("UPDATE instances SET entered_ms = ? WHERE id = ?", nowMs, id) == 1;
  }

  /** Destroys it, unless its latest entry was noted between these times. */
  public static Listing destroyUnlessEntered(Handle db, long id, long fromMs, long toMs) {
    String unentered = " FROM instances WHERE id = ? AND entered_ms NOT BETWEEN ? AND ?";
    // Looking first spares every role a new version of a list that has not changed.
    if (!Rows.numbers(db, "SELECT id" + unentered, id, fromMs, toMs).isEmpty()) {
      raiseVersion(db);
      if (db.execute("DELETE" + unentered, id, fromMs, toMs) == 1) {
        remove(db, id);
      }
    }
    return read(db);
  }

  /** Adds one whose name ends in its id, and returns that id. Empty as for {@link #create}. */
  public static OptionalLong addNumbered(Handle db, String prefix, String template, int limit) {
    long id = raiseVersion(db);
    return insert(db, id, prefix + id, template, limit)
        ? OptionalLong.of(id)
        : OptionalLong.empty();
  }

  public static void remove(Handle db, long id) {
    raiseVersion(db);
    db.execute("DELETE FROM entity_properties WHERE instance = ?", id);
    db.execute("DELETE FROM instances WHERE id = ?", id);
  }

  private static boolean insert(Handle db, long id, String name, String template, int limit) {
    String sql =
        """
        INSERT INTO instances (id, name, template) SELECT ?, ?, ?
        WHERE (SELECT COUNT(*) FROM instances) < ? ON CONFLICT (name) DO NOTHING""";
    return db.execute(sql, id, name, template, limit) == 1;
  }

  private static long raiseVersion(Handle db) {
    return db.select(
            "UPDATE counters SET value = value + 1 WHERE name = 'instances' RETURNING value")
        .map((row, unused) -> row.getLong(1))
        .one();
  }
}
