package multiverse.game.characters;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import multiverse.cluster.messages.Epoch;
import multiverse.geometry.Motion;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import multiverse.protocol.EntityKind;
import org.jdbi.v3.core.Handle;

/** Where characters are, and what the script keeps of them. */
public final class PositionTable {
  /**
   * One entity to save. {@code left} also ends a character's session, so that it cannot be resumed.
   * Of a mob or object only the properties are kept.
   */
  public record Save(
      Appearance who,
      Epoch epoch,
      long instance,
      Motion motion,
      Map<String, Datum> properties,
      boolean left) {
    public long oid() {
      return who.getOid();
    }
  }

  private PositionTable() {}

  /** Returns the saves that were refused because the character has a newer owner or was deleted. */
  public static List<Save> save(Handle db, List<Save> all) {
    List<Save> saves = new ArrayList<>();
    for (Save save : all) {
      if (save.who.getKind() == EntityKind.PLAYER) {
        saves.add(save);
      } else {
        PropertyTable.save(db, save.oid(), save.epoch, save.properties);
      }
    }
    Set<Long> written = CharacterSaves.write(db, saves);
    List<Save> refused = new ArrayList<>();
    for (Save save : saves) {
      if (!written.contains(save.oid())) {
        refused.add(save);
      } else if (save.left) {
        db.execute(
            "UPDATE characters SET resume_hash = NULL WHERE oid = ? AND session = ?",
            save.oid(),
            save.epoch.getSession());
      }
    }
    return refused;
  }
}
