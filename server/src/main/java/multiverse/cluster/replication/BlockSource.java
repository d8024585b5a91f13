package multiverse.cluster.replication;

import multiverse.cluster.messages.BlockKey;

/** Supplies the entities of the blocks that are watched. */
public interface BlockSource {
  void watch(BlockKey block);

  /** The block's entities vanish during the call. */
  void unwatch(BlockKey block);

  /** True if every world manager's entities in a watched block are known. */
  boolean isComplete(BlockKey block);
}
