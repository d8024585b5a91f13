package multiverse.simpleclient.agents;

import java.util.List;
import multiverse.simpleclient.runner.BotEnding;
import multiverse.simpleclient.runner.StopKind;
import org.jspecify.annotations.Nullable;

/**
 * What followers ask of the leader, and its answers. None holds a time of day, so clocks need not
 * agree.
 */
final class Messages {
  /** How far a follower has come. */
  enum Progress {
    LOADING,
    READY,
    RAMPING,
    RUNNING,
    ENDED
  }

  /**
   * Answered by a Seat, the same one however often it is asked. With no copies, it only asks if
   * there is a leader.
   */
  record Join(String id, String name, int copies) {}

  /** The leader has number 0. */
  record Enrolment(int number, int agents, @Nullable String refusal) {}

  /**
   * Sent again, with the same number, until an Order answers it. {@code interrupted} says that the
   * follower was told to stop by someone other than the leader.
   */
  record Report(
      String id,
      long number,
      Progress progress,
      PackedSample sample,
      boolean interrupted,
      @Nullable Ending ending) {}

  record Ending(double loginSeconds, List<BotEnding> fates, String shortfall) {}

  /** {@code givenUp} tells a follower that it was taken for lost, and no longer counts. */
  record Order(boolean go, @Nullable String stopBecause, StopKind stopKind, boolean givenUp) {}

  /** A call to the leader's tickets and turns. Tickets are Datums, in Base64. */
  record Call(Verb verb, String id, String name, long owner, String ticket, long timeoutMs) {}

  enum Verb {
    PLACE,
    TAKE,
    CANCEL,
    TURN
  }

  /** The number is a turn, or the owner of the ticket. */
  record Answer(long number, String ticket, @Nullable String error, boolean timedOut) {}

  private Messages() {}
}
