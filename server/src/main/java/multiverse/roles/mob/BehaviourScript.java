package multiverse.roles.mob;

import multiverse.game.definition.Behaviour;
import org.jspecify.annotations.Nullable;

/** A routine or a response that is a function of the world's script. */
public interface BehaviourScript extends Behaviour.Scripted {
  /** The script's own object, which is the same for all mobs that share the function. */
  Object function();

  /** For logs and metrics. */
  String name();

  /** {@code cause} is whoever set a reaction off, and null for a routine. */
  Activity begin(MobMovement movement, MobContext mobContext, @Nullable PerceivedEntity cause);
}
