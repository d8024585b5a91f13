package multiverse.edge.link;

import multiverse.platform.role.Loop;

/** A role, or a shard of one, that takes clients. */
public interface LinkAcceptor {
  Loop loop();

  /** Called on {@link #loop}. */
  LinkHandler accept(Link link);
}
