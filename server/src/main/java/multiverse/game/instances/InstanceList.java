package multiverse.game.instances;

import java.util.Collection;
import multiverse.game.instances.InstanceTable.Instance;
import multiverse.platform.role.RoleContext;
import org.jspecify.annotations.Nullable;

/** The open instances, read-only, for a part of the server that runs no world script. */
public final class InstanceList {
  private final Instances instances;

  public InstanceList(RoleContext context) {
    instances = new Instances(context, change -> {});
  }

  public void start() {
    instances.start();
  }

  /** The main world is the first, and the others follow from the oldest on. */
  public Collection<Instance> all() {
    return instances.all();
  }

  public @Nullable Instance withId(long id) {
    return instances.withId(id);
  }

  /** False for one that is too new to be known here. */
  public boolean wasDestroyed(long id) {
    return instances.wasDestroyed(id);
  }
}
