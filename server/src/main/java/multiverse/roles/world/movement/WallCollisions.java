package multiverse.roles.world.movement;

import java.util.OptionalLong;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import multiverse.platform.role.RoleContext;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.roles.world.entities.WallApproach;
import multiverse.roles.world.metrics.WorldMetrics;
import multiverse.terrain.Ground;
import org.jspecify.annotations.Nullable;

/**
 * Keeps players out of footprints and steep ground, which are both walls here. One who reaches a
 * wall is held there at once, but corrected only later, since a move that turned away in time may
 * still be on its way.
 */
public final class WallCollisions {
  private static final long GRACE_MS = 1000;

  /** No timer outlives by more than this an entity that has left. */
  private static final long MAX_TIMER_MS = 10_000;

  private final RoleContext context;
  private final EntityRegistry registry;
  private final WorldMetrics metrics;

  WallCollisions(RoleContext context, EntityRegistry registry, WorldMetrics metrics) {
    this.context = context;
    this.registry = registry;
    this.metrics = metrics;
  }

  static void use(Entity player, Ground ground) {
    // Writing the same one would give the next collection this player to scan.
    if (player.walls.ground != ground) {
      player.walls.ground = ground;
    }
  }

  /** The same line from a later time, without being rounded into a wall that it runs along. */
  static Motion restarted(Entity entity, Motion motion, long timeMs) {
    Motion stop = entity.walls.ground.stop(motion, timeMs);
    return new Motion(
        stop.xMm(),
        stop.yMm(),
        stop.zMm(),
        motion.vxMmPerS(),
        motion.vyMmPerS(),
        motion.vzMmPerS(),
        motion.facing(),
        stop.startMs());
  }

  /** The trajectory that its client believes in. */
  static Trajectory claimedBy(Entity entity) {
    WallApproach approach = entity.currentApproach();
    return approach == null ? entity.body.trajectory() : approach.motion;
  }

  /** Null unless the motion leads into a footprint. */
  static @Nullable WallApproach lookAhead(Entity entity, Motion motion) {
    if (entity.walls.ground.isEmpty()) {
      return null;
    }
    OptionalLong contactMs = entity.walls.ground.contactMs(motion);
    return contactMs.isEmpty() ? null : new WallApproach(motion, contactMs.getAsLong());
  }

  /** That time, or the time at which the approach ends if that is earlier. */
  public static long clearUntilMs(@Nullable WallApproach approach, long timeMs) {
    return approach == null ? timeMs : Math.min(timeMs, approach.contactMs);
  }

  /**
   * Null unless the move begins beyond a wall. {@code from} is where the last one leads by then.
   */
  static @Nullable String objection(Entity entity, Point from, Motion move) {
    WallApproach approach = entity.currentApproach();
    // At the very millisecond of contact, rounding decides which side of the wall the player is on.
    if (approach != null
        && move.startMs() >= approach.contactMs
        && move.startMs() > approach.motion.startMs()) {
      return causeOf(entity, approach);
    }
    Ground ground = entity.walls.ground;
    return ground.contact(from, move.position()).isPresent()
        ? ground.causeOfContact(from, move.position())
        : null;
  }

  private static String causeOf(Entity entity, WallApproach approach) {
    return entity.walls.ground.causeOfContact(
        approach.motion.position(), approach.motion.positionAt(approach.contactMs + 2));
  }

  /** Sets a player on a motion, of which nobody is shown the part beyond a wall. */
  void start(Entity entity, Motion motion, @Nullable WallApproach approach) {
    if (approach == null || context.clock().nowMs() < approach.contactMs) {
      registry.move(entity, motion);
    } else if (entity.trail != null) {
      entity.trail.add(motion, entity.instance());
    }
    watch(entity, approach);
  }

  /** Waits for a player to reach the wall that it is heading for, if any. */
  void watch(Entity entity, @Nullable WallApproach approach) {
    if (entity.walls.approach != null) {
      entity.walls.approach.timer.cancel();
      entity.walls.approach = null;
    }
    if (entity.trail != null) {
      entity.trail.endAt(clearUntilMs(approach, Long.MAX_VALUE));
    }
    if (approach != null) {
      entity.walls.approach = approach;
      holdOrWait(entity, approach);
    }
  }

  /** Stops it just short of the wall, if it has got there. Its timer may be late. */
  void holdIfDue(Entity entity) {
    WallApproach approach = entity.currentApproach();
    if (approach != null
        && approach.held == null
        && context.clock().nowMs() >= approach.contactMs) {
      holdOrWait(entity, approach);
    }
  }

  private void holdOrWait(Entity entity, WallApproach approach) {
    long waitMs = approach.contactMs - context.clock().nowMs();
    if (waitMs <= 0) {
      // The wall is met within a millisecond of the contact, give or take rounding.
      approach.held =
          Heights.settled(
              entity, entity.walls.ground.stop(approach.motion, approach.contactMs + 2));
      registry.move(entity, approach.held);
      waitMs = GRACE_MS;
    }
    approach.timer.cancel();
    approach.timer = context.loop().schedule(Math.min(MAX_TIMER_MS, waitMs), () -> follow(entity));
  }

  /** A frozen copy is held too, since it is still in view, but only an owner corrects. */
  private void follow(Entity entity) {
    WallApproach approach = entity.currentApproach();
    if (approach == null || registry.get(entity.oid()) != entity) {
      return;
    }
    if (approach.held == null) {
      holdOrWait(entity, approach);
    } else if (!entity.control.frozen) {
      String cause = causeOf(entity, approach);
      metrics.corrections.add(cause);
      entity.walls.approach = null;
      registry.correct(entity, entity.stoppedAt(context.clock().nowMs()), cause);
    }
  }
}
