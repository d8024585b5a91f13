package multiverse.roles.world.movement;

import java.util.Collection;
import multiverse.cluster.messages.Status;
import multiverse.game.instances.WorldTemplate;
import multiverse.game.instances.WorldTemplates;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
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
  private final Clock clock;
  private final WorldTemplates templates;
  private final EntityRegistry registry;
  private final WorldMetrics metrics;
  private final MoveCheck moveCheck;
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
    moveCheck = new MoveCheck(context.settings().get(RoleSettings.MAX_SPEED_M_PER_S));
    walls = new WallCollisions(context, registry, metrics);
  }

  /** The entity may have come on the move, or held at a wall. */
  public void admit(Entity entity, Status status) {
    if (entity.isPlayer()) {
      WallCollisions.use(entity, templates.footprints(entity.instance()));
      if (status.hasClaimedMotion()) {
        Motion claimed = Motion.fromWire(status.getClaimedMotion());
        WallApproach approach = WallCollisions.lookAhead(entity, claimed);
        if (approach != null) {
          walls.start(entity, claimed, approach);
        }
      } else if (entity.body.trajectory instanceof Motion motion) {
        walls.watch(entity, WallCollisions.lookAhead(entity, motion));
      }
    }
    if (status.hasHaltMs()) {
      halt(entity, status.getHaltMs());
    }
  }

  public void move(Entity player, Move move, long receivedMs) {
    if (move.getCorrection() != player.body.correction) {
      return;
    }
    String objection = tryMove(player, Motion.fromWire(move.getMotion()), receivedMs);
    if (objection == null) {
      metrics.moves.increment();
    } else {
      metrics.corrections.add(objection);
      walls.holdIfDue(player);
      registry.correct(player, player.stoppedAt(clock.nowMs()), objection);
      walls.watch(player, null);
    }
  }

  /** Stops an entity where it was at that time, since its client or its controller has gone. */
  public void halt(Entity entity, long timeMs) {
    Motion leg = WallCollisions.claimedBy(entity).legAt(timeMs);
    walls.start(entity, entity.walls.footprints.stop(leg, timeMs), null);
  }

  /** Call it before anything looks at where the entity is. */
  public void holdIfDue(Entity entity) {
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
        if (entity.body.trajectory instanceof Motion motion && motion.isMoving()) {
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

  /** Returns why the move is refused, or null once it has been made. */
  private @Nullable String tryMove(Entity player, Motion claimed, long receivedMs) {
    WorldTemplate template = templates.of(player.instance());
    if (template == null) {
      return "the instance is not open";
    }
    WallCollisions.use(player, template.definition().footprints());
    Trajectory previous = WallCollisions.claimedBy(player);
    Motion motion = MoveCheck.withCredibleStart(claimed, previous, receivedMs);
    Point from = previous.positionAt(motion.startMs());
    String objection =
        WallCollisions.forbids(player, from, motion)
            ? Footprints.BLOCKED
            : moveCheck.objection(motion);
    if (objection != null) {
      return objection;
    }
    WallApproach approach = WallCollisions.lookAhead(player, motion);
    long timeMs = Math.max(receivedMs, motion.startMs());
    objection =
        moveCheck.charge(
            player.allowance,
            from.distanceTo(motion.position()),
            previous.positionAt(WallCollisions.clearUntilMs(player.currentApproach(), timeMs)),
            motion.positionAt(WallCollisions.clearUntilMs(approach, timeMs)),
            timeMs);
    if (objection == null) {
      if (player.trail != null) {
        player.trail.driftFrom(from);
      }
      walls.start(player, motion, approach);
    }
    return objection;
  }
}
