package multiverse.roles.world.saving;

import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.Comparator;
import java.util.Set;
import multiverse.cluster.messages.BlockKey;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityListener;
import multiverse.roles.world.metrics.WorldMetrics;

/** Keeps the entities that the store may be behind on, and has them saved in rounds. */
public final class PeriodicSaves implements EntityListener {
  private final EntitySaver saver;
  private final WorldMetrics metrics;
  private final Set<Entity> changed = new ObjectLinkedOpenHashSet<>();

  public PeriodicSaves(EntitySaver saver, WorldMetrics metrics) {
    this.saver = saver;
    this.metrics = metrics;
  }

  public void runRound() {
    metrics.visits.add(changed.size());
    // Rows with neighbouring OIDs share pages, so each batch then writes few of those.
    for (Entity entity : changed.stream().sorted(Comparator.comparingLong(Entity::oid)).toList()) {
      if (!saver.saveIfChanged(entity)) {
        changed.remove(entity);
      }
    }
  }

  /** Has the next round look at it. */
  public void add(Entity entity) {
    changed.add(entity);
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
    changed.remove(entity);
  }
}
