package multiverse.tables;

import java.util.ArrayList;
import java.util.List;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.messages.Epoch;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Where characters are. */
public final class PositionTable {
  /** One character to save. {@code left} also ends the session, so that it cannot be resumed. */
  public record Save(long oid, String name, Epoch epoch, Motion motion, boolean left) {}

  private PositionTable() {}

  /**
   * Returns the saves that were refused because the character has a newer owner or was deleted.
   * Throws if the world manager is no longer in the territory.
   */
  public static List<Save> save(Handle db, String managerId, List<Save> saves) {
    if (!TerritoryTable.read(db).getManagersList().contains(managerId)) {
      throw new IllegalStateException(managerId + " has lost its territory");
    }
    try (PreparedBatch batch =
        db.prepareBatch(
            """
            UPDATE characters SET x = ?, y = ?, z = ?, yaw = ?, saved_session = ?, saved_hop = ?
            WHERE oid = ? AND (saved_session, saved_hop) <= (?, ?)""")) {
      for (Save save : saves) {
        Point at = save.motion.position();
        long session = save.epoch.getSession();
        long hop = save.epoch.getHop();
        batch.add(
            at.x(), at.y(), at.z(), save.motion.yawRadians(), session, hop, save.oid, session, hop);
      }
      int[] changed = batch.execute();
      List<Save> refused = new ArrayList<>();
      for (int i = 0; i < changed.length; i++) {
        Save save = saves.get(i);
        if (changed[i] == 0) {
          refused.add(save);
        } else if (save.left) {
          db.execute(
              "UPDATE characters SET resume_hash = NULL WHERE oid = ? AND session = ?",
              save.oid,
              save.epoch.getSession());
        }
      }
      return refused;
    }
  }
}
