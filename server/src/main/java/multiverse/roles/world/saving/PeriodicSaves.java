package multiverse.roles.world.saving;

import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import multiverse.cluster.messages.BlockKey;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityListener;
import multiverse.roles.world.metrics.WorldMetrics;

/**
 * Keeps the entities that the store may be behind on, and has each saved once in a round. A round
 * has several turns, since saving thousands at once would take a core from the views for a while.
 */
public final class PeriodicSaves implements EntityListener {
  public static final int TURNS_PER_ROUND = 16;

  /** Rows with neighbouring OIDs share pages, so each batch then writes few of those. */
  private static final int OIDS_SAVED_TOGETHER = 500;

  private final EntitySaver saver;
  private final WorldMetrics metrics;
  private final List<Set<Entity>> changedByTurn =
      Stream.<Set<Entity>>generate(ObjectLinkedOpenHashSet::new).limit(TURNS_PER_ROUND).toList();

  public PeriodicSaves(EntitySaver saver, WorldMetrics metrics) {
    this.saver = saver;
    this.metrics = metrics;
  }

  public void takeTurn(int turn) {
    Set<Entity> changed = changedByTurn.get(turn);
    metrics.visits.add(changed.size());
    for (Entity entity : changed.stream().sorted(Comparator.comparingLong(Entity::oid)).toList()) {
      if (!saver.saveIfChanged(entity)) {
        changed.remove(entity);
      }
    }
  }

  /** Has the next round look at it. */
  public void add(Entity entity) {
    changedWith(entity).add(entity);
  }

  @Override
  public void onAdded(Entity entity) {
    add(entity);
  }

  @Override
  public void onMoved(Entity entity, BlockKey from) {
    // No mob's position is stored.
    if (entity.isPlayer()) {
      add(entity);
    }
  }

  @Override
  public void onNotice(Entity entity) {
    add(entity);
  }

  @Override
  public void onRemoved(Entity entity) {
    changedWith(entity).remove(entity);
  }

  private Set<Entity> changedWith(Entity entity) {
    return changedByTurn.get(Math.floorMod(entity.oid() / OIDS_SAVED_TOGETHER, TURNS_PER_ROUND));
  }
}
