package multiverse.roles.world.ownership;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import multiverse.protocol.EntityKind;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityListener;

/** The players and mobs that are here and not frozen. */
public final class Headcount implements EntityListener {
  private final Set<Entity> players = new LinkedHashSet<>();
  private int mobCount;

  Headcount() {}

  public Collection<Entity> players() {
    return Collections.unmodifiableSet(players);
  }

  public int mobCount() {
    return mobCount;
  }

  @Override
  public void onAdded(Entity entity) {
    if (entity.isPlayer()) {
      players.add(entity);
    } else if (isMob(entity)) {
      mobCount++;
    }
  }

  @Override
  public void onRemoved(Entity entity) {
    strikeOff(entity);
  }

  /** Call before it is frozen. */
  void strikeOff(Entity entity) {
    players.remove(entity);
    if (isMob(entity) && !entity.control.frozen) {
      mobCount--;
    }
  }

  private static boolean isMob(Entity entity) {
    return entity.appearance.getKind() == EntityKind.MOB;
  }
}
