package multiverse.game.definition;

import java.util.List;
import multiverse.geometry.Point;

/**
 * What a mob does: its routine, unless a reaction applies. An earlier reaction interrupts a later.
 */
public record Behaviour(List<Reaction> reactions, Routine routine) {
  public static final double MAX_SIGHT_M = 100;
  public static final Behaviour STAND = new Behaviour(List.of(), new Stand());

  public Behaviour {
    reactions = List.copyOf(reactions);
  }

  /** What a mob does when left alone. */
  public sealed interface Routine {}

  /** What a mob does about someone. */
  public sealed interface Response {}

  /** {@code whom} is {@code player}, {@code mob} or a template's name. */
  public record Reaction(String whom, double withinM, boolean needsSight, Response response) {}

  /** Keeps to its home. */
  public record Stand() implements Routine {}

  /** To random points, each at most a stride away unless that is zero, with a rest after each. */
  public record Wander(Extent extent, double strideM, double speedMPerS, long maxRestMs)
      implements Routine {}

  /** Round a loop from its nearest point, with a rest after each lap. */
  public record Patrol(List<Point> points, double speedMPerS, long maxRestMs) implements Routine {}

  /** Gives up when patience runs out, or the other is further from its home than the leash. */
  public record Follow(double distanceM, double speedMPerS, double leashM, long patienceMs)
      implements Response {}

  public record Flee(double speedMPerS) implements Response {}

  /** A function of the world's script. The mob role, in a higher layer, says how it is run. */
  public non-sealed interface Scripted extends Routine, Response {}
}
