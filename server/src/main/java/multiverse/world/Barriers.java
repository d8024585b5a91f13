package multiverse.world;

import java.util.OptionalLong;
import java.util.function.LongFunction;
import multiverse.geometry.Motion;
import multiverse.geometry.Trajectory;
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

  private static final double BACK_OFF_M = 0.05;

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
  private final LongFunction<Footprints> footprintsByInstance;

  Barriers(
      RoleContext context,
      Population population,
      WorldFigures figures,
      LongFunction<Footprints> footprintsByInstance) {
    this.context = context;
    this.population = population;
    this.figures = figures;
    this.footprintsByInstance = footprintsByInstance;
  }

  /** The trajectory that its client believes in. */
  static Trajectory claimedBy(Entity entity) {
    Approach approach = approachOf(entity);
    return approach == null ? entity.trajectory : approach.motion;
  }

  /** True if the move begins beyond a wall. */
  boolean forbids(Entity entity, Trajectory previous, Motion move) {
    Footprints footprints = footprintsAround(entity);
    if (footprints.isEmpty()) {
      return false;
    }
    Approach approach = approachOf(entity);
    return (approach != null && move.startMs() > approach.contactMs)
        || footprints.contact(previous.positionAt(move.startMs()), move.position()).isPresent();
  }

  /** Looks ahead along a player's new motion. */
  void watch(Entity entity) {
    if (entity.approach != null) {
      entity.approach.timer.cancel();
      entity.approach = null;
    }
    Footprints footprints = footprintsAround(entity);
    if (!footprints.isEmpty() && entity.trajectory instanceof Motion motion) {
      OptionalLong contactMs = footprints.contactMs(motion);
      if (contactMs.isPresent()) {
        entity.approach = new Approach(motion, contactMs.getAsLong());
        follow(entity);
      }
    }
  }

  /** Stops it just short of the wall, if it has got there by that time. */
  void holdIfDue(Entity entity, long timeMs) {
    Approach approach = approachOf(entity);
    if (approach != null && approach.held == null && timeMs >= approach.contactMs) {
      approach.held = lastStop(footprintsAround(entity), approach);
      population.move(entity, approach.held);
      approach.timer.cancel();
      approach.timer = context.loop().schedule(GRACE_MS, () -> follow(entity));
    }
  }

  private void follow(Entity entity) {
    Approach approach = approachOf(entity);
    if (approach == null || entity.frozen || population.get(entity.oid()) != entity) {
      return;
    }
    long nowMs = context.clock().nowMs();
    if (approach.held != null) {
      figures.corrections.add(Footprints.BLOCKED);
      population.correct(entity, entity.stoppedAt(nowMs), Footprints.BLOCKED);
    } else if (nowMs >= approach.contactMs) {
      holdIfDue(entity, nowMs);
    } else {
      approach.timer =
          context
              .loop()
              .schedule(Math.min(MAX_TIMER_MS, approach.contactMs - nowMs), () -> follow(entity));
    }
  }

  private Footprints footprintsAround(Entity entity) {
    return footprintsByInstance.apply(entity.placement.getInstance());
  }

  private static @Nullable Approach approachOf(Entity entity) {
    Approach approach = entity.approach;
    return approach != null
            && entity.trajectory.equals(approach.held == null ? approach.motion : approach.held)
        ? approach
        : null;
  }

  /** At a glancing angle, rounding to millimetres could put a stop inside. It backs off further. */
  private static Motion lastStop(Footprints footprints, Approach approach) {
    Motion motion = approach.motion;
    for (long backMs = 1 + (long) (1000 * BACK_OFF_M / motion.speedMPerS());
        approach.contactMs - backMs > motion.startMs();
        backMs *= 2) {
      Motion stop = motion.stoppedAt(approach.contactMs - backMs);
      if (footprints.contact(motion.position(), stop.position()).isEmpty()) {
        return stop;
      }
    }
    return motion.stoppedAt(motion.startMs());
  }
}
