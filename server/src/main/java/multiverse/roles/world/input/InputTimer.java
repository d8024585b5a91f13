package multiverse.roles.world.input;

import multiverse.cluster.messages.Input;
import multiverse.platform.role.RequestWatch;
import multiverse.tracing.Step;

/** Chooses the inputs to time. Moves are too many and too quick, so one stands for several. */
public final class InputTimer {
  private static final String ROLE = "wmgr";
  private static final int MOVES_PER_SAMPLE = 16;

  private final RequestWatch watch;
  private int moves;

  public InputTimer(RequestWatch watch) {
    this.watch = watch;
  }

  public Step begin(Input input) {
    if (input.hasMove() && input.getTraceparent().isEmpty()) {
      return ++moves % MOVES_PER_SAMPLE == 0
          ? watch.handle(ROLE, Input.BodyCase.MOVE, "", MOVES_PER_SAMPLE)
          : Step.UNTRACED;
    }
    boolean fromClient =
        !input.hasPath()
            && !input.hasSignal()
            && !input.hasTravel()
            && !input.hasOrderEnded()
            && !input.hasMutedUntilMs();
    return fromClient
        ? watch.handle(ROLE, input.getBodyCase(), input.getTraceparent())
        : Step.UNTRACED;
  }
}
