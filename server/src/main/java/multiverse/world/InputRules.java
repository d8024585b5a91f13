package multiverse.world;

import multiverse.geometry.Motion;
import multiverse.geometry.Route;
import multiverse.geometry.Trajectory;
import multiverse.messages.Input;
import multiverse.protocol.Move;
import multiverse.terrain.Footprints;
import multiverse.time.Clock;

/** What each kind of input does to the entity that sent it. */
final class InputRules {
  private final Clock clock;
  private final Population population;
  private final MoveCheck moveCheck;
  private final Barriers barriers;
  private final SlashCommands commands;
  private final Scripts scripts;
  private final WorldFigures figures;

  InputRules(
      Clock clock,
      Population population,
      MoveCheck moveCheck,
      Barriers barriers,
      SlashCommands commands,
      Scripts scripts,
      WorldFigures figures) {
    this.clock = clock;
    this.population = population;
    this.moveCheck = moveCheck;
    this.barriers = barriers;
    this.commands = commands;
    this.scripts = scripts;
    this.figures = figures;
  }

  /** The entity may have come on the move. */
  void admit(Entity entity) {
    barriers.watch(entity);
  }

  void apply(Entity entity, Input input) {
    if (!input.hasMove()) {
      barriers.holdIfDue(entity, input.getReceivedMs());
    }
    switch (input.getBodyCase()) {
      case MOVE -> move(entity, input.getMove(), input.getReceivedMs());
      case PATH -> population.move(entity, Route.fromWire(input.getPath()));
      case STAND -> population.move(entity, Motion.fromWire(input.getStand()));
      case SAY -> population.say(entity, input.getSay());
      case COMMAND -> {
        figures.commands.increment();
        commands.run(entity, input.getCommand());
      }
      case SIGNAL ->
          population.move(
              entity,
              entity.stoppedAt(Math.max(input.getReceivedMs(), entity.trajectory.startMs())));
      case EXTENSION -> scripts.onExtension(entity, input.getExtension());
      case TRAVEL -> scripts.onTravel(entity, input.getTravel());
      case BODY_NOT_SET -> {}
    }
  }

  private void move(Entity entity, Move move, long receivedMs) {
    if (move.getCorrection() != entity.correction) {
      return;
    }
    Trajectory previous = Barriers.claimedBy(entity);
    Motion motion =
        MoveCheck.withCredibleStart(Motion.fromWire(move.getMotion()), previous, receivedMs);
    String objection =
        barriers.forbids(entity, previous, motion)
            ? Footprints.BLOCKED
            : moveCheck.objection(entity, previous, motion, receivedMs);
    if (objection == null) {
      figures.moves.increment();
      population.move(entity, motion);
      barriers.watch(entity);
    } else {
      barriers.holdIfDue(entity, Math.max(clock.nowMs(), motion.startMs()));
      figures.corrections.add(objection);
      population.correct(entity, entity.stoppedAt(clock.nowMs()), objection);
    }
  }
}
