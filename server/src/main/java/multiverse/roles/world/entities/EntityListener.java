package multiverse.roles.world.entities;

import multiverse.cluster.messages.BlockKey;

/**
 * Hears what happens to the entities in the registry, so that it need not go through them all to
 * find out. It is called in the middle of a change, and must only take note.
 */
public interface EntityListener {
  default void onAdded(Entity entity) {}

  default void onRemoved(Entity entity) {}

  /** It may have a new trajectory or block. {@code from} is the block that it was in before. */
  default void onMoved(Entity entity, BlockKey from) {}

  /** It has a new notice for its controller, as it does after each change to its script state. */
  default void onNotice(Entity entity) {}
}
