package multiverse.roles.world.entities;

import multiverse.cluster.messages.BlockKey;

/**
 * Hears what happens to the entities in the registry, so that it need not go through them all to
 * find out. It is called in the middle of a change, and must only take note.
 */
public interface EntityListener {
  default void onAdded(Entity entity) {}

  default void onRemoved(Entity entity) {}

  /** It has a new trajectory, block or time to be refiled. {@code from} may be its block still. */
  default void onMoved(Entity entity, BlockKey from) {}

  /** It has a new notice for its controller, as it does after each change to its script state. */
  default void onNotice(Entity entity) {}
}
