package multiverse.roles.world.movement;

import java.util.Collection;
import java.util.List;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.Status;
import multiverse.cluster.replication.FootprintFeed;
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
import multiverse.terrain.Ground;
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
  private final Heights heights;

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
    heights =
        new Heights(context, registry, this::replace, player -> refuse(player, Heights.TOO_HIGH));
  }

  /** The entity may have come on the move, in a push, or held at a wall. */
  public void admit(Entity entity, Status status) {
    if (entity.isPlayer()) {
      WallCollisions.use(entity, groundOf(entity));
      if (status.hasClaimedMotion()) {
        Motion claimed = Motion.fromWire(status.getClaimedMotion());
        WallApproach approach = WallCollisions.lookAhead(entity, claimed);
        if (approach != null) {
          walls.start(entity, claimed, approach);
        }
      } else if (entity.body.trajectory() instanceof Motion motion && !status.hasPushEnd()) {
        walls.watch(entity, WallCollisions.lookAhead(entity, motion));
      }
    }
    if (status.hasHaltMs()) {
      halt(entity, status.getHaltMs());
    }
    pushes.watch(entity);
    speedLimits.watchAfterAdmission(entity);
    heights.watch(entity);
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

  /** One who may no longer fly falls. */
  public void allowFlight(Entity player, boolean allowed) {
    if (allowed != Heights.mayFly(player)) {
      ScriptState.Builder next = player.script.state().toBuilder();
      next.getTopSpeedBuilder().setMayFly(allowed);
      registry.amend(player, next.build());
      if (groundOf(player).hasTerrain()) {
        // Its reach is now measured with its height, or without.
        player.allowance.onTeleport();
        player.allowance.takeoff = null;
        adoptGround(player);
        heights.watch(player);
      }
    }
  }

  /** Where an entity that is sent to a place with a true y ends up. */
  public Point arrivalAt(Entity entity, Point place) {
    Ground ground = templates.grounds().of(entity.instance());
    return Heights.mayFly(entity) ? ground.fromTrue(place) : ground.landed(place);
  }

  /** Moves an entity along the ground for that long, or until something is in its way. */
  public void push(Entity entity, Point velocity, long durationMs) {
    holdIfDue(entity);
    followTeleport(entity);
    long nowMs = clock.nowMs();
    Motion here = Heights.settled(entity, entity.stoppedAt(nowMs));
    Motion motion = Motion.of(here.position(), velocity, here.yawRadians(), nowMs);
    pushes.start(entity, motion, groundOf(entity).stop(motion, nowMs + durationMs));
    walls.watch(entity, null);
    pushes.watch(entity);
  }

  /** Stops an entity where it was at that time, since its client or its controller has gone. */
  public void halt(Entity entity, long timeMs) {
    // Dropping the link must not shorten a push, nor lengthen a grace.
    if (!pushes.finish(entity)) {
      followTeleport(entity);
      Motion leg = WallCollisions.claimedBy(entity).legAt(timeMs);
      long stopMs = speedLimits.allowedUntilMs(entity, timeMs);
      walls.start(entity, Heights.settled(entity, entity.walls.ground.stop(leg, stopMs)), null);
    }
  }

  /** Call it before anything looks at where the entity is. */
  public void holdIfDue(Entity entity) {
    pushes.finishIfDue(entity, clock.nowMs());
    walls.holdIfDue(entity);
  }

  /** A reload, or news of their instances, may have put up or taken down a wall ahead of them. */
  public void onPlacesChange(Collection<Entity> entities) {
    for (Entity entity : entities) {
      if (entity.isPlayer() && !entity.control.frozen && entity.walls.ground != groundOf(entity)) {
        adoptGround(entity);
        heights.watch(entity);
      }
    }
  }

  /** Only those who are heading for one of the footprints need another look ahead. */
  public void onFootprintsChange(
      Collection<Entity> players, long instance, List<FootprintFeed.Located> touched) {
    for (Entity player : List.copyOf(players)) {
      if (player.instance() == instance && !player.control.frozen) {
        if (WallCollisions.claimedBy(player) instanceof Motion motion
            && motion.isMoving()
            && touched.stream().anyMatch(each -> Ground.mayPass(motion, each.bounds()))) {
          adoptGround(player);
        } else {
          WallCollisions.use(player, groundOf(player));
        }
      }
    }
  }

  /** A player keeps the ground of the instance that it has left, until that matters. */
  private void followTeleport(Entity entity) {
    if (entity.isPlayer()) {
      WallCollisions.use(entity, groundOf(entity));
    }
  }

  private void adoptGround(Entity player) {
    long nowMs = clock.nowMs();
    walls.holdIfDue(player);
    if (!(player.body.trajectory() instanceof Motion motion)
        || !motion.isMoving()
        || player.body.pushEnd != null) {
      WallCollisions.use(player, groundOf(player));
      return;
    }
    Motion onward = WallCollisions.restarted(player, motion, nowMs);
    WallCollisions.use(player, groundOf(player));
    WallApproach approach = WallCollisions.lookAhead(player, motion);
    if (WallCollisions.clearUntilMs(approach, nowMs) < nowMs) {
      // The new wall is behind it.
      replace(player, onward);
    } else {
      walls.watch(player, approach);
    }
  }

  /** Changes a player's motion in a way that its client need not be told of. */
  private void replace(Entity player, Motion motion) {
    walls.start(player, motion, WallCollisions.lookAhead(player, motion));
    speedLimits.watch(player, 0);
  }

  private Ground groundOf(Entity entity) {
    Ground ground = templates.grounds().of(entity.instance());
    return ground.hasTerrain() && Heights.mayFly(entity) ? ground.forFlying() : ground;
  }

  private void refuse(Entity player, String objection) {
    metrics.corrections.add(objection);
    walls.holdIfDue(player);
    Motion stop = player.stoppedAt(speedLimits.allowedUntilMs(player, clock.nowMs()));
    registry.correct(player, Heights.settled(player, stop), objection);
    walls.watch(player, null);
  }

  /** Returns why the move is refused, or null once it has been made. */
  private @Nullable String tryMove(Entity player, Motion claimed, long receivedMs) {
    if (templates.of(player.instance()) == null) {
      return "the instance is not open";
    }
    WallCollisions.use(player, groundOf(player));
    boolean onTerrain = player.walls.ground.hasTerrain();
    Trajectory previous = WallCollisions.claimedBy(player);
    Motion motion =
        MoveCheck.withCredibleStart(
            onTerrain ? Heights.snapped(claimed) : claimed, previous, receivedMs);
    if (speedLimits.allowedUntilMs(player, motion.startMs()) < motion.startMs()) {
      return MoveCheck.TOO_FAST;
    }
    long timeMs = Math.max(receivedMs, motion.startMs());
    double maxSpeedMPerS = speedLimits.limitAt(player, timeMs);
    Point from = previous.positionAt(motion.startMs());
    String objection = WallCollisions.objection(player, from, motion);
    if (objection == null) {
      objection = MoveCheck.objection(player, motion, maxSpeedMPerS);
    }
    if (objection == null && Heights.isGrounded(player)) {
      objection = Heights.objection(player, motion);
    }
    if (objection != null) {
      return objection;
    }
    WallApproach approach = WallCollisions.lookAhead(player, motion);
    speedLimits.refill(player, timeMs);
    Point before =
        previous.positionAt(WallCollisions.clearUntilMs(player.currentApproach(), timeMs));
    Point after = motion.positionAt(WallCollisions.clearUntilMs(approach, timeMs));
    objection =
        MoveCheck.charge(
            player.allowance,
            onTerrain
                ? from.groundDistanceTo(motion.position())
                : from.distanceTo(motion.position()),
            Heights.forReach(player, before),
            Heights.forReach(player, after),
            maxSpeedMPerS);
    if (objection == null) {
      if (player.trail != null) {
        player.trail.driftFrom(from);
      }
      walls.start(player, motion, approach);
      if (onTerrain) {
        heights.onMove(player, motion);
      }
    }
    return objection;
  }
}
