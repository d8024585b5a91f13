package multiverse.world;

import multiverse.geometry.Motion;
import multiverse.geometry.Route;
import multiverse.messages.Input;
import multiverse.messages.Placements;
import multiverse.messages.Status;
import multiverse.protocol.Command;
import multiverse.text.OneLine;

/** What each kind of input does to the entity that sent it. */
final class InputRules {
  private final Population population;
  private final Steering steering;
  private final SlashCommands commands;
  private final Scripts scripts;
  private final WorldFigures figures;

  InputRules(
      Population population,
      Steering steering,
      SlashCommands commands,
      Scripts scripts,
      WorldFigures figures) {
    this.population = population;
    this.steering = steering;
    this.commands = commands;
    this.scripts = scripts;
    this.figures = figures;
  }

  /** The entity may have come on the move. */
  void admit(Entity entity, Status status) {
    scripts.regions.watch(entity, !status.hasHaltMs());
    steering.admit(entity, status);
  }

  void apply(Entity entity, Input input) {
    long receivedMs = input.getReceivedMs();
    if (input.hasCommand() || input.hasExtension() || input.hasSay() || input.hasTravel()) {
      steering.holdIfDue(entity);
      scripts.regions.follow(entity, receivedMs);
    }
    switch (input.getBodyCase()) {
      case MOVE -> steering.move(entity, input.getMove(), receivedMs);
      case PATH -> population.move(entity, Route.fromWire(input.getPath()));
      case STAND -> population.move(entity, Motion.fromWire(input.getStand()));
      case SAY -> population.prepareToSay(entity, input.getSay(), /* scripted= */ false).run();
      case COMMAND -> {
        figures.commands.increment();
        // A script may pass its text on to other players.
        Command command = input.getCommand();
        commands.run(entity, command.toBuilder().setText(OneLine.of(command.getText())).build());
      }
      case SIGNAL -> steering.halt(entity, receivedMs);
      case EXTENSION -> scripts.onExtension(entity, input.getExtension());
      case TRAVEL -> scripts.onTravel(entity, input.getTravel());
      case BODY_NOT_SET -> {}
    }
    // Not up to now: the input may have waited, and the next may be about to turn the entity.
    scripts.regions.follow(entity, receivedMs + Placements.CLOCK_ERROR_MS);
  }
}
