package multiverse.roles.world.movement;

import java.util.Collection;
import multiverse.cluster.messages.Status;
import multiverse.game.instances.WorldTemplate;
import multiverse.game.instances.WorldTemplates;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Move;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.roles.world.entities.WallApproach;
import multiverse.roles.world.metrics.WorldMetrics;
import multiverse.terrain.Footprints;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;

/** Starts and stops players, so that each moves only along a path that it could have walked. */
public final class PlayerMovement {
  public static final long MAX_PUSH_MS = 2000;

  private final Clock clock;
  private final WorldTemplates templates;
  private final EntityRegistry registry;
  private final WorldMetrics metrics;
  private final SpeedLimits speedLimits;
  private final Pushes pushes;
  private final WallCollisions walls;

  public PlayerMovement(
      RoleContext context,
      WorldTemplates templates,
      EntityRegistry registry,
      WorldMetrics metrics) {
    clock = context.clock();
    this.templates = templates;
    this.registry = registry;
    this.metrics = metrics;
    speedLimits = new SpeedLimits(context, registry, player -> refuse(player, MoveCheck.TOO_FAST));
    pushes = new Pushes(context, registry);
    walls = new WallCollisions(context, registry, metrics);
  }

  /** The entity may have come on the move, in a push, or held at a wall. */
  public void admit(Entity entity, Status status) {
    if (entity.isPlayer()) {
      WallCollisions.use(entity, templates.footprints(entity.instance()));
      if (status.hasClaimedMotion()) {
        Motion claimed = Motion.fromWire(status.getClaimedMotion());
        WallApproach approach = WallCollisions.lookAhead(entity, claimed);
        if (approach != null) {
          walls.start(entity, claimed, approach);
        }
      } else if (entity.body.trajectory instanceof Motion motion && !status.hasPushEnd()) {
        walls.watch(entity, WallCollisions.lookAhead(entity, motion));
      }
    }
    if (status.hasHaltMs()) {
      halt(entity, status.getHaltMs());
    }
    pushes.watch(entity);
    speedLimits.watchAfterAdmission(entity);
  }

  public void move(Entity player, Move move, long receivedMs) {
    if (move.getCorrection() != player.body.correction) {
      return;
    }
    if (pushes.holds(player, receivedMs)) {
      metrics.corrections.add(Pushes.CAUSE);
      registry.tellCorrection(player, Pushes.CAUSE);
      return;
    }
    String objection = tryMove(player, Motion.fromWire(move.getMotion()), receivedMs);
    if (objection == null) {
      metrics.moves.increment();
      speedLimits.watch(player, 0);
    } else {
      refuse(player, objection);
    }
  }

  /** A path that starts during a push was planned before the mob's role had heard of that. */
  public void moveMob(Entity mob, Trajectory trajectory) {
    if (!pushes.finishIfDue(mob, trajectory.startMs())) {
      registry.move(mob, trajectory);
    }
  }

  /** Null lifts the script's limit. */
  public void limitSpeed(Entity entity, @Nullable Double mPerS) {
    speedLimits.set(entity, mPerS);
  }

  /** Moves an entity along the ground for that long, or until it meets a footprint. */
  public void push(Entity entity, Point velocity, long durationMs) {
    holdIfDue(entity);
    long nowMs = clock.nowMs();
    Motion here = entity.stoppedAt(nowMs);
    Motion motion = Motion.of(here.position(), velocity, here.yawRadians(), nowMs);
    pushes.start(
        entity, motion, templates.footprints(entity.instance()).stop(motion, nowMs + durationMs));
    walls.watch(entity, null);
    pushes.watch(entity);
  }

  /** Stops an entity where it was at that time, since its client or its controller has gone. */
  public void halt(Entity entity, long timeMs) {
    // Dropping the link must not shorten a push, nor lengthen a grace.
    if (!pushes.finish(entity)) {
      Motion leg = WallCollisions.claimedBy(entity).legAt(timeMs);
      long stopMs = speedLimits.allowedUntilMs(entity, timeMs);
      walls.start(entity, entity.walls.footprints.stop(leg, stopMs), null);
    }
  }

  /** Call it before anything looks at where the entity is. */
  public void holdIfDue(Entity entity) {
    pushes.finishIfDue(entity, clock.nowMs());
    walls.holdIfDue(entity);
  }

  /** A reload, or news of their instances, may have put up or taken down a wall ahead of them. */
  public void onPlacesChange(Collection<Entity> entities) {
    long nowMs = clock.nowMs();
    for (Entity entity : entities) {
      Footprints footprints = templates.footprints(entity.instance());
      if (entity.isPlayer() && !entity.control.frozen && entity.walls.footprints != footprints) {
        walls.holdIfDue(entity);
        WallCollisions.use(entity, footprints);
        if (entity.body.trajectory instanceof Motion motion
            && motion.isMoving()
            && entity.body.pushEnd == null) {
          WallApproach approach = WallCollisions.lookAhead(entity, motion);
          if (WallCollisions.clearUntilMs(approach, nowMs) < nowMs) {
            // The new wall is behind it.
            Motion onward = motion.restartedAt(nowMs);
            walls.start(entity, onward, WallCollisions.lookAhead(entity, onward));
          } else {
            walls.watch(entity, approach);
          }
        }
      }
    }
  }

  private void refuse(Entity player, String objection) {
    metrics.corrections.add(objection);
    walls.holdIfDue(player);
    registry.correct(
        player, player.stoppedAt(speedLimits.allowedUntilMs(player, clock.nowMs())), objection);
    walls.watch(player, null);
  }

  /** Returns why the move is refused, or null once it has been made. */
  private @Nullable String tryMove(Entity player, Motion claimed, long receivedMs) {
    WorldTemplate template = templates.of(player.instance());
    if (template == null) {
      return "the instance is not open";
    }
    WallCollisions.use(player, template.definition().footprints());
    Trajectory previous = WallCollisions.claimedBy(player);
    Motion motion = MoveCheck.withCredibleStart(claimed, previous, receivedMs);
    if (speedLimits.allowedUntilMs(player, motion.startMs()) < motion.startMs()) {
      return MoveCheck.TOO_FAST;
    }
    long timeMs = Math.max(receivedMs, motion.startMs());
    double maxSpeedMPerS = speedLimits.limitAt(player, timeMs);
    Point from = previous.positionAt(motion.startMs());
    String objection =
        WallCollisions.forbids(player, from, motion)
            ? Footprints.BLOCKED
            : MoveCheck.objection(motion, maxSpeedMPerS);
    if (objection != null) {
      return objection;
    }
    WallApproach approach = WallCollisions.lookAhead(player, motion);
    speedLimits.refill(player, timeMs);
    objection =
        MoveCheck.charge(
            player.allowance,
            from.distanceTo(motion.position()),
            previous.positionAt(WallCollisions.clearUntilMs(player.currentApproach(), timeMs)),
            motion.positionAt(WallCollisions.clearUntilMs(approach, timeMs)),
            maxSpeedMPerS);
    if (objection == null) {
      if (player.trail != null) {
        player.trail.driftFrom(from);
      }
      walls.start(player, motion, approach);
    }
    return objection;
  }
}
