package multiverse.game.characters;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import multiverse.game.characters.PositionTable.Save;
import multiverse.geometry.Point;
import multiverse.store.Dialect;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Writes many characters' rows at once, in the way that suits each database. */
final class CharacterSaves {
  private CharacterSaves() {}

  /** Takes at most one save for each character, and returns the OIDs that it wrote. */
  static Set<Long> write(Handle db, List<Save> saves) {
    if (saves.isEmpty()) {
      return Set.of();
    }
    return Dialect.isPostgres(db) ? inOneStatement(db, saves) : inBatch(db, saves);
  }

  /**
   * A batch would lock its first rows while the rest were still on their way from a process that
   * may stall. Rows are locked in the order of their OIDs, so that two saves cannot deadlock.
   */
  private static Set<Long> inOneStatement(Handle db, List<Save> saves) {
    return new HashSet<>(
        Rows.numbers(
            db,
            """
            WITH save (oid, x, y, z, yaw, instance, properties, session, hop) AS (
              SELECT * FROM unnest(?, ?, ?, ?, ?, ?, ?, ?, ?)),
            locked AS (
              SELECT save.* FROM characters JOIN save USING (oid)
              ORDER BY oid FOR NO KEY UPDATE OF characters)
            UPDATE characters AS kept
            SET x = locked.x, y = locked.y, z = locked.z, yaw = locked.yaw,
              instance = locked.instance, properties = locked.properties,
              saved_session = locked.session, saved_hop = locked.hop
            FROM locked
            WHERE kept.oid = locked.oid AND kept.fence_session <= locked.session
              AND (kept.saved_session, kept.saved_hop) <= (locked.session, locked.hop)
            RETURNING kept.oid\
            """,
            longs(saves, Save::oid),
            doubles(saves, save -> save.motion().position().x()),
            doubles(saves, save -> save.motion().position().y()),
            doubles(saves, save -> save.motion().position().z()),
            doubles(saves, save -> save.motion().yawRadians()),
            longs(saves, Save::instance),
            array(
                saves.stream()
                    .map(save -> PropertyTable.bytes(save.properties()))
                    .toArray(byte[][]::new)),
            longs(saves, save -> save.epoch().getSession()),
            longs(saves, save -> save.epoch().getHop())));
  }

  private static Argument longs(List<Save> saves, ToLongFunction<Save> column) {
    return array(saves.stream().mapToLong(column).toArray());
  }

  private static Argument doubles(List<Save> saves, ToDoubleFunction<Save> column) {
    return array(saves.stream().mapToDouble(column).toArray());
  }

  private static Argument array(Object values) {
    return (position, statement, unused) -> statement.setObject(position, values);
  }

  private static Set<Long> inBatch(Handle db, List<Save> saves) {
    try (PreparedBatch batch =
        db.prepareBatch(
            """
            UPDATE characters SET x = ?, y = ?, z = ?, yaw = ?, instance = ?, properties = ?,
              saved_session = ?, saved_hop = ?
            WHERE oid = ? AND fence_session <= ? AND (saved_session, saved_hop) <= (?, ?)\
            """)) {
      for (Save save : saves) {
        Point at = save.motion().position();
        long session = save.epoch().getSession();
        long hop = save.epoch().getHop();
        batch.add(
            at.x(),
            at.y(),
            at.z(),
            save.motion().yawRadians(),
            save.instance(),
            PropertyTable.column(save.properties()),
            session,
            hop,
            save.oid(),
            session,
            session,
            hop);
      }
      int[] changed = batch.execute();
      Set<Long> written = new HashSet<>();
      for (int i = 0; i < changed.length; i++) {
        if (changed[i] > 0) {
          written.add(saves.get(i).oid());
        }
      }
      return written;
    }
  }
}
