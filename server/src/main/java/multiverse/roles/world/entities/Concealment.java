package multiverse.roles.world.entities;

import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.ScriptState;
import multiverse.protocol.Audience;
import multiverse.wire.Audiences;
import org.jspecify.annotations.Nullable;

/**
 * Who onlookers are told may see an entity. Hiding takes effect at once, so that no later motion is
 * shown. Revealing waits for the controller, as a public property does. Only {@link EntityRegistry}
 * changes it, and publishes the entity again whenever a method returns true.
 */
public final class Concealment {
  private Audience audience;

  /** Its first hooks, which may hide it, have yet to run. */
  private boolean veiled;

  /**
   * Set while hiding waits behind earlier events, which its onlookers are still to get. Meanwhile
   * they are shown this, and not where it goes.
   */
  private @Nullable Placement lastShown;

  private long waitsThroughNotice;

  Concealment(ScriptState admitted) {
    audience = admitted.getAudience();
  }

  public boolean isVeiled() {
    return veiled;
  }

  Audience published() {
    return veiled ? Audiences.NOBODY : audience;
  }

  Placement shownPlacement(Entity entity) {
    return lastShown == null ? entity.body.placement() : lastShown;
  }

  boolean setVeiled(boolean next) {
    boolean changes = veiled != next;
    veiled = next;
    return changes;
  }

  /** The script has just set who may see it. */
  boolean onChange(Entity entity) {
    if (entity.events.isEmpty()) {
      return follow(entity, audience);
    }
    lastShown = shownPlacement(entity);
    waitsThroughNotice = entity.lastNotice;
    return false;
  }

  /** Some of its events have been published. */
  boolean onEvents(Entity entity) {
    if (lastShown == null || entity.events.hasAnyThrough(waitsThroughNotice)) {
      return false;
    }
    lastShown = null;
    follow(entity, audience);
    return true;
  }

  /** Takes the audience of a confirmed state, less those from whom it has been hidden since. */
  boolean follow(Entity entity, Audience confirmed) {
    Audience before = audience;
    audience =
        lastShown == null
            ? Audiences.intersection(confirmed, entity.script.state().getAudience())
            : confirmed;
    return !audience.equals(before);
  }
}
