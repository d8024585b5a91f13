package multiverse.roles.world.ownership;

import java.util.List;
import multiverse.cluster.messages.BlockKey;
import multiverse.platform.role.DeadlineQueue;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityListener;

/** The entities that move, by the earliest time at which each could have left its block. */
final class RefileQueue implements EntityListener {
  private final DeadlineQueue<Entity> queue = new DeadlineQueue<>();

  /** Each comes back into the queue when it is refiled or moved. */
  List<Entity> takeDue(long nowMs) {
    return queue.takeDue(nowMs);
  }

  @Override
  public void onAdded(Entity entity) {
    queue.offer(entity, entity.body.refileDueMs);
  }

  @Override
  public void onMoved(Entity entity, BlockKey from) {
    queue.offer(entity, entity.body.refileDueMs);
  }

  @Override
  public void onRemoved(Entity entity) {
    queue.remove(entity);
  }
}
