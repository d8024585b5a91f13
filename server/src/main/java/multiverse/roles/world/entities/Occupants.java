package multiverse.roles.world.entities;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import multiverse.cluster.messages.BlockKey;

/** The players here, frozen or not, by instance. The main world's are left out. */
public final class Occupants implements EntityListener {
  private final SetMultimap<Long, Entity> byInstance = LinkedHashMultimap.create();
  private final Set<Long> changed = new LinkedHashSet<>();

  public boolean anyIn(long instance) {
    return byInstance.containsKey(instance);
  }

  public List<Long> occupiedInstances() {
    return List.copyOf(byInstance.keySet());
  }

  public List<Entity> in(Set<Long> instances) {
    return instances.stream().flatMap(id -> byInstance.get(id).stream()).toList();
  }

  /** The instances that a player has entered or left since the last call. */
  public List<Long> takeChanged() {
    List<Long> taken = List.copyOf(changed);
    changed.clear();
    return taken;
  }

  @Override
  public void onAdded(Entity entity) {
    long instance = entity.body.block.instance();
    if (instance != 0 && entity.isPlayer()) {
      byInstance.put(instance, entity);
      changed.add(instance);
    }
  }

  @Override
  public void onRemoved(Entity entity) {
    leave(entity, entity.body.block.instance());
  }

  @Override
  public void onMoved(Entity entity, BlockKey from) {
    if (from.instance() != entity.body.block.instance()) {
      leave(entity, from.instance());
      onAdded(entity);
    }
  }

  private void leave(Entity entity, long instance) {
    if (byInstance.remove(instance, entity)) {
      changed.add(instance);
    }
  }
}
