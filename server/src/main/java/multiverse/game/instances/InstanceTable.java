package multiverse.game.instances;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/** The instances that exist. Each change raises the list's version. */
public final class InstanceTable {
  /** Its id is never used again. */
  public record Instance(long id, String name, String template) {}

  /**
   * What has changed up to a version. No instance's id is above the version that it was made in.
   *
   * @param made from the oldest on, without those that have been destroyed again
   * @param isWhole if {@code made} is the whole list, and {@code destroyed} therefore empty
   */
  public record Changes(long version, List<Instance> made, List<Long> destroyed, boolean isWhole) {}

  /** The version of a reader that knows nothing yet. */
  public static final long NO_VERSION = -1;

  /** A reader that is more versions behind than this gets the whole list. */
  public static final int VERSIONS_REMEMBERED = 1000;

  private InstanceTable() {}

  public static Changes readAfter(Handle db, long knownVersion) {
    boolean isWhole = knownVersion == NO_VERSION;
    List<Instance> made = new ArrayList<>();
    List<Long> destroyed = new ArrayList<>();
    // One statement, so that the version and the changes belong together.
    String sql =
        """
        SELECT 'version' AS kind, value AS number, '' AS name, '' AS template
          FROM counters WHERE name = 'instances'
        UNION ALL SELECT 'made', id, name, template FROM instances WHERE id > ?
        UNION ALL SELECT 'destroyed', id, '', '' FROM destroyed_instances WHERE version > ?
        ORDER BY number""";
    long version =
        db.select(sql, knownVersion, isWhole ? Long.MAX_VALUE : knownVersion)
            .reduceResultSet(
                NO_VERSION,
                (found, row, unused) -> {
                  long number = row.getLong("number");
                  switch (row.getString("kind")) {
                    case "made" ->
                        made.add(
                            new Instance(number, row.getString("name"), row.getString("template")));
                    case "destroyed" -> destroyed.add(number);
                    default -> {
                      return number;
                    }
                  }
                  return found;
                });
    return !isWhole && version - knownVersion > VERSIONS_REMEMBERED
        ? readAfter(db, NO_VERSION)
        : new Changes(version, made, destroyed, isWhole);
  }

  /** Adds nothing if the name is taken, or there are {@code limit} already. */
  public static void create(Handle db, String name, String template, int limit) {
    insert(db, raiseVersion(db), name, template, limit);
  }

  /** Notes that a player is on its way in. Returns false if the instance is gone. */
  public static boolean noteEntry(Handle db, long id, long nowMs) {
    return db.execute("UPDATE instances SET entered_ms = ? WHERE id = ?", nowMs, id) == 1;
  }

  /** Destroys it, unless its latest entry was noted between these times. */
  public static void destroyUnlessEntered(Handle db, long id, long fromMs, long toMs) {
    String unentered = " FROM instances WHERE id = ? AND entered_ms NOT BETWEEN ? AND ?";
    // Looking first spares every role a new version of a list that has not changed.
    if (!Rows.numbers(db, "SELECT id" + unentered, id, fromMs, toMs).isEmpty()) {
      raiseVersion(db);
      if (db.execute("DELETE" + unentered, id, fromMs, toMs) == 1) {
        remove(db, id);
      }
    }
  }

  /** Adds one whose name ends in its id, and returns that id. Empty as for {@link #create}. */
  public static OptionalLong addNumbered(Handle db, String prefix, String template, int limit) {
    long id = raiseVersion(db);
    return insert(db, id, prefix + id, template, limit)
        ? OptionalLong.of(id)
        : OptionalLong.empty();
  }

  public static void remove(Handle db, long id) {
    long version = raiseVersion(db);
    db.execute("INSERT INTO destroyed_instances (version, id) VALUES (?, ?)", version, id);
    db.execute("DELETE FROM destroyed_instances WHERE version <= ?", version - VERSIONS_REMEMBERED);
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
