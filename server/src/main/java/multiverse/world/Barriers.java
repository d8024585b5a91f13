package multiverse.world;

import java.util.OptionalLong;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import multiverse.messages.Status;
import multiverse.runtime.Loop;
import multiverse.runtime.RoleContext;
import multiverse.terrain.Footprints;
import org.jspecify.annotations.Nullable;

/**
 * Keeps players out of footprints. One who reaches a wall is held there at once, but corrected only
 * later, since a move that turned away in time may still be on its way.
 */
final class Barriers {
  private static final long GRACE_MS = 1000;

  /** No timer outlives by more than this an entity that has left. */
  private static final long MAX_TIMER_MS = 10_000;

  /** A motion that leads into a footprint. It counts while its entity is on it, or held by it. */
  static final class Approach {
    private final Motion motion;
    private final long contactMs;
    private @Nullable Motion held;
    private Loop.Timer timer = () -> {};

    private Approach(Motion motion, long contactMs) {
      this.motion = motion;
      this.contactMs = contactMs;
    }
  }

  private final RoleContext context;
  private final Population population;
  private final WorldFigures figures;

  Barriers(RoleContext context, Population population, WorldFigures figures) {
    this.context = context;
    this.population = population;
    this.figures = figures;
  }

  /** The trajectory that its client believes in. */
  static Trajectory claimedBy(Entity entity) {
    Approach approach = approachOf(entity);
    return approach == null ? entity.trajectory : approach.motion;
  }

  /** Tells the next owner of a player who is held what its client believes. */
  static void addClaim(Entity entity, Status.Builder status) {
    Approach approach = approachOf(entity);
    if (approach != null && approach.held != null) {
      status.setClaimedMotion(approach.motion.toWire());
    }
  }

  /** Null unless the motion leads into a footprint. */
  static @Nullable Approach lookAhead(Entity entity, Motion motion) {
    if (entity.footprints.isEmpty()) {
      return null;
    }
    OptionalLong contactMs = entity.footprints.contactMs(motion);
    return contactMs.isEmpty() ? null : new Approach(motion, contactMs.getAsLong());
  }

  static @Nullable Approach approachOf(Entity entity) {
    Approach approach = entity.approach;
    return approach != null
            && entity.trajectory.equals(approach.held == null ? approach.motion : approach.held)
        ? approach
        : null;
  }

  /** That time, or the time at which the approach ends if that is earlier. */
  static long clearUntilMs(@Nullable Approach approach, long timeMs) {
    return approach == null ? timeMs : Math.min(timeMs, approach.contactMs);
  }

  /** True if the move begins beyond a wall. {@code from} is where the last one leads by then. */
  static boolean forbids(Entity entity, Point from, Motion move) {
    Approach approach = approachOf(entity);
    // At the very millisecond of contact, rounding decides which side of the wall the player is on.
    return (approach != null
            && move.startMs() >= approach.contactMs
            && move.startMs() > approach.motion.startMs())
        || entity.footprints.contact(from, move.position()).isPresent();
  }

  /** Sets a player on a motion, of which nobody is shown the part beyond a wall. */
  void start(Entity entity, Motion motion, @Nullable Approach approach) {
    if (approach == null || context.clock().nowMs() < approach.contactMs) {
      population.move(entity, motion);
    } else if (entity.trail != null) {
      entity.trail.add(motion, entity.placement.getInstance());
    }
    watch(entity, approach);
  }

  /** Waits for a player to reach the wall that it is heading for, if any. */
  void watch(Entity entity, @Nullable Approach approach) {
    if (entity.approach != null) {
      entity.approach.timer.cancel();
    }
    entity.approach = approach;
    if (entity.trail != null) {
      entity.trail.endAt(clearUntilMs(approach, Long.MAX_VALUE));
    }
    if (approach != null) {
      holdOrWait(entity, approach);
    }
  }

  /** Stops it just short of the wall, if it has got there. Its timer may be late. */
  void holdIfDue(Entity entity) {
    Approach approach = approachOf(entity);
    if (approach != null
        && approach.held == null
        && context.clock().nowMs() >= approach.contactMs) {
      holdOrWait(entity, approach);
    }
  }

  private void holdOrWait(Entity entity, Approach approach) {
    long waitMs = approach.contactMs - context.clock().nowMs();
    if (waitMs <= 0) {
      // The wall is met within a millisecond of the contact, give or take rounding.
      approach.held = entity.footprints.stop(approach.motion, approach.contactMs + 2);
      population.move(entity, approach.held);
      waitMs = GRACE_MS;
    }
    approach.timer.cancel();
    approach.timer = context.loop().schedule(Math.min(MAX_TIMER_MS, waitMs), () -> follow(entity));
  }

  /** A frozen copy is held too, since it is still in view, but only an owner corrects. */
  private void follow(Entity entity) {
    Approach approach = approachOf(entity);
    if (approach == null || population.get(entity.oid()) != entity) {
      return;
    }
    if (approach.held == null) {
      holdOrWait(entity, approach);
    } else if (!entity.frozen) {
      figures.corrections.add(Footprints.BLOCKED);
      entity.approach = null;
      population.correct(entity, entity.stoppedAt(context.clock().nowMs()), Footprints.BLOCKED);
    }
  }
}
