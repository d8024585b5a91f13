package multiverse.roles.world.movement;

import multiverse.geometry.Motion;
import multiverse.platform.role.RoleContext;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;

/** Moves players and mobs in a straight line against their will, and stops them at its end. */
final class Pushes {
  static final String CAUSE = "pushed";

  /** An honest move is dated at the end of the push or later, by a clock that is a little off. */
  private static final long CLOCK_SLACK_MS = 10;

  private final RoleContext context;
  private final EntityRegistry registry;

  Pushes(RoleContext context, EntityRegistry registry) {
    this.context = context;
    this.registry = registry;
  }

  void start(Entity entity, Motion motion, Motion end) {
    registry.push(entity, motion, end);
    registry.tellCorrection(entity, CAUSE);
  }

  /** Waits for the end of the entity's push, if it is in one. */
  void watch(Entity entity) {
    Motion end = entity.body.pushEnd;
    if (end != null) {
      if (entity.trail != null) {
        entity.trail.endAt(end.startMs());
      }
      // A frozen copy stops too, since it is still in view.
      context
          .loop()
          .schedule(
              Math.max(0, end.startMs() - context.clock().nowMs()),
              () -> {
                if (registry.get(entity.oid()) == entity && end.equals(entity.body.pushEnd)) {
                  finish(entity);
                }
              });
    }
  }

  /** Returns true if the entity is still being pushed at that time. Its timer may be late. */
  boolean finishIfDue(Entity entity, long timeMs) {
    Motion end = entity.body.pushEnd;
    if (end != null && timeMs >= end.startMs()) {
      finish(entity);
    }
    return entity.body.pushEnd != null;
  }

  /** Puts the entity at the end of its push at once. Returns false if it is in none. */
  boolean finish(Entity entity) {
    Motion end = entity.body.pushEnd;
    if (end != null) {
      registry.move(entity, end);
      registry.report(entity);
    }
    return end != null;
  }

  /** True if a move comes before the end of a push, even one that was finished early. */
  boolean holds(Entity player, long receivedMs) {
    long timeMs = Math.max(receivedMs, context.clock().nowMs()) + CLOCK_SLACK_MS;
    boolean isUnderWay = finishIfDue(player, timeMs);
    long leadMs = player.body.trajectory().startMs() - timeMs;
    return isUnderWay || (leadMs > 0 && leadMs <= PlayerMovement.MAX_PUSH_MS);
  }
}
