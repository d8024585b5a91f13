package multiverse.roles.world.input;

import multiverse.cluster.messages.Input;
import multiverse.cluster.messages.Placements;
import multiverse.cluster.messages.Status;
import multiverse.geometry.Motion;
import multiverse.geometry.Route;
import multiverse.platform.text.OneLine;
import multiverse.protocol.Command;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.hooks.HookDispatcher;
import multiverse.roles.world.metrics.WorldMetrics;
import multiverse.roles.world.movement.PlayerMovement;

/** What each kind of input does to the entity that sent it. */
public final class InputRules {
  private final PlayerMovement movement;
  private final SlashCommands commands;
  private final HookDispatcher hookDispatcher;
  private final WorldMetrics metrics;

  public InputRules(
      PlayerMovement movement,
      SlashCommands commands,
      HookDispatcher hookDispatcher,
      WorldMetrics metrics) {
    this.movement = movement;
    this.commands = commands;
    this.hookDispatcher = hookDispatcher;
    this.metrics = metrics;
  }

  /** The entity may have come on the move. */
  public void admit(Entity entity, Status status) {
    hookDispatcher.regions.watch(entity, !status.hasHaltMs());
    movement.admit(entity, status);
  }

  public void apply(Entity entity, Input input) {
    long receivedMs = input.getReceivedMs();
    if (input.hasCommand()
        || input.hasExtension()
        || input.hasSay()
        || input.hasLine()
        || input.hasTravel()
        || input.hasOrderEnded()) {
      movement.holdIfDue(entity);
      hookDispatcher.regions.follow(entity, receivedMs);
    }
    switch (input.getBodyCase()) {
      case MOVE -> movement.move(entity, input.getMove(), receivedMs);
      case PATH -> movement.moveMob(entity, Route.fromWire(input.getPath()));
      case STAND -> movement.moveMob(entity, Motion.fromWire(input.getStand()));
      case SAY -> hookDispatcher.chat.onSay(entity, input.getSay());
      case LINE -> hookDispatcher.chat.onLine(entity, input.getLine());
      case MUTED_UNTIL_MS -> entity.mutedUntilMs = input.getMutedUntilMs();
      case COMMAND -> {
        metrics.commands.increment();
        // A script may pass its text on to other players.
        Command command = input.getCommand();
        commands.run(entity, command.toBuilder().setText(OneLine.of(command.getText())).build());
      }
      case SIGNAL -> movement.halt(entity, receivedMs);
      case EXTENSION -> hookDispatcher.onExtension(entity, input.getExtension());
      case TRAVEL -> hookDispatcher.onTravel(entity, input.getTravel());
      case ORDER_ENDED -> hookDispatcher.onOrderEnded(entity, input.getOrderEnded());
      case BODY_NOT_SET -> {}
    }
    // Not up to now: the input may have waited, and the next may be about to turn the entity.
    hookDispatcher.regions.follow(entity, receivedMs + Placements.CLOCK_ERROR_MS);
  }
}
