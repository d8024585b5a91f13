package multiverse.roles.world.entities;

import multiverse.geometry.Motion;
import multiverse.platform.role.Loop;
import org.jspecify.annotations.Nullable;

/** A motion that leads into a footprint. It counts while its entity is on it, or held by it. */
public final class WallApproach {
  public final Motion motion;
  public final long contactMs;
  public @Nullable Motion held;
  public Loop.Timer timer = () -> {};

  public WallApproach(Motion motion, long contactMs) {
    this.motion = motion;
    this.contactMs = contactMs;
  }
}
