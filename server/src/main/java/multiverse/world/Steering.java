package multiverse.world;

import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import multiverse.messages.Status;
import multiverse.places.Place;
import multiverse.places.Places;
import multiverse.protocol.Move;
import multiverse.runtime.RoleContext;
import multiverse.runtime.RoleSettings;
import multiverse.terrain.Footprints;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;

/** Starts and stops players, so that each moves only along a path that it could have walked. */
final class Steering {
  private final Clock clock;
  private final Places places;
  private final Population population;
  private final WorldFigures figures;
  private final MoveCheck moveCheck;
  private final Barriers barriers;

  Steering(RoleContext context, Places places, Population population, WorldFigures figures) {
    clock = context.clock();
    this.places = places;
    this.population = population;
    this.figures = figures;
    moveCheck = new MoveCheck(context.settings().get(RoleSettings.MAX_SPEED_M_PER_S));
    barriers = new Barriers(context, population, figures);
  }

  /** The entity may have come on the move, or held at a wall. */
  void admit(Entity entity, Status status) {
    if (entity.isPlayer()) {
      entity.footprints = places.footprints(entity.placement.getInstance());
      if (status.hasClaimedMotion()) {
        Motion claimed = Motion.fromWire(status.getClaimedMotion());
        Barriers.Approach approach = Barriers.lookAhead(entity, claimed);
        if (approach != null) {
          barriers.start(entity, claimed, approach);
        }
      } else if (entity.trajectory instanceof Motion motion) {
        barriers.watch(entity, Barriers.lookAhead(entity, motion));
      }
    }
    if (status.hasHaltMs()) {
      halt(entity, status.getHaltMs());
    }
  }

  void move(Entity player, Move move, long receivedMs) {
    if (move.getCorrection() != player.correction) {
      return;
    }
    String objection = tryMove(player, Motion.fromWire(move.getMotion()), receivedMs);
    if (objection == null) {
      figures.moves.increment();
    } else {
      figures.corrections.add(objection);
      barriers.holdIfDue(player);
      population.correct(player, player.stoppedAt(clock.nowMs()), objection);
      barriers.watch(player, null);
    }
  }

  /** Stops an entity where it was at that time, since its client or its controller has gone. */
  void halt(Entity entity, long timeMs) {
    Motion leg = Barriers.claimedBy(entity).legAt(timeMs);
    barriers.start(entity, entity.footprints.stop(leg, timeMs), null);
  }

  /** Call it before anything looks at where the entity is. */
  void holdIfDue(Entity entity) {
    barriers.holdIfDue(entity);
  }

  /** A reload may have put up or taken down a wall ahead of those who are walking. */
  void onPlacesChange() {
    long nowMs = clock.nowMs();
    for (Entity entity : population.all()) {
      Footprints footprints = places.footprints(entity.placement.getInstance());
      if (entity.isPlayer() && !entity.frozen && entity.footprints != footprints) {
        barriers.holdIfDue(entity);
        entity.footprints = footprints;
        if (entity.trajectory instanceof Motion motion && motion.isMoving()) {
          Barriers.Approach approach = Barriers.lookAhead(entity, motion);
          if (Barriers.clearUntilMs(approach, nowMs) < nowMs) {
            // The new wall is behind it.
            Motion onward = motion.restartedAt(nowMs);
            barriers.start(entity, onward, Barriers.lookAhead(entity, onward));
          } else {
            barriers.watch(entity, approach);
          }
        }
      }
    }
  }

  /** Returns why the move is refused, or null once it has been made. */
  private @Nullable String tryMove(Entity player, Motion claimed, long receivedMs) {
    Place place = places.of(player.placement.getInstance());
    if (place == null) {
      return "the instance is not open";
    }
    player.footprints = place.definition().footprints();
    Trajectory previous = Barriers.claimedBy(player);
    Motion motion = MoveCheck.withCredibleStart(claimed, previous, receivedMs);
    Point from = previous.positionAt(motion.startMs());
    String objection =
        Barriers.forbids(player, from, motion) ? Footprints.BLOCKED : moveCheck.objection(motion);
    if (objection != null) {
      return objection;
    }
    Barriers.Approach approach = Barriers.lookAhead(player, motion);
    long timeMs = Math.max(receivedMs, motion.startMs());
    objection =
        moveCheck.charge(
            player.allowance,
            from.distanceTo(motion.position()),
            previous.positionAt(Barriers.clearUntilMs(Barriers.approachOf(player), timeMs)),
            motion.positionAt(Barriers.clearUntilMs(approach, timeMs)),
            timeMs);
    if (objection == null) {
      if (player.trail != null) {
        player.trail.driftFrom(from);
      }
      barriers.start(player, motion, approach);
    }
    return objection;
  }
}
