package multiverse.simpleclient.checker;

import java.util.ArrayList;
import java.util.List;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import org.jspecify.annotations.Nullable;

/**
 * Who hears a line. The server takes the speaker's place when the line reaches it, and the
 * listener's when it sends the line on, so each may have been anywhere that it went in between.
 */
final class ChatRange {
  /** Nearer the edge than this share of the range, a slow line may rightly go unheard. */
  private static final double CERTAIN_RANGES = 0.9;

  /** A straight stretch of a bot's way. */
  private record Stretch(long instance, Point from, Point to) {
    double farthestM(Stretch other) {
      return Math.max(
          Math.max(from.groundDistanceTo(other.from), from.groundDistanceTo(other.to)),
          Math.max(to.groundDistanceTo(other.from), to.groundDistanceTo(other.to)));
    }

    /** Never more than the true distance. */
    double nearestM(Stretch other) {
      return from.groundDistanceTo(other.from)
          - from.groundDistanceTo(to)
          - other.from.groundDistanceTo(other.to);
    }
  }

  private final List<Stretch> speaker = new ArrayList<>(2);
  private final List<Stretch> listener = new ArrayList<>(2);
  private boolean eitherWasAway;

  /** The steps are those at the start of the span. */
  ChatRange(long fromMs, long untilMs, Step speakerStep, Step listenerStep) {
    collect(speakerStep, fromMs, untilMs, speaker);
    collect(listenerStep, fromMs, untilMs, listener);
  }

  boolean mustHear(double rangeM) {
    for (Stretch mouth : speaker) {
      for (Stretch ear : listener) {
        if (mouth.instance != ear.instance || mouth.farthestM(ear) > CERTAIN_RANGES * rangeM) {
          return false;
        }
      }
    }
    return !eitherWasAway;
  }

  /** What is wrong with having heard the line, or null. */
  @Nullable Fault faultIfHeard(double rangeM) {
    Fault fault = Fault.LINE_OTHER_INSTANCE;
    for (Stretch mouth : speaker) {
      for (Stretch ear : listener) {
        if (mouth.instance == ear.instance) {
          if (mouth.nearestM(ear) <= PositionCheck.LEAVE_RANGES * rangeM) {
            return null;
          }
          fault = Fault.LINE_OUT_OF_RANGE;
        }
      }
    }
    return fault;
  }

  private void collect(Step first, long fromMs, long untilMs, List<Stretch> way) {
    for (Step step = first; step != null; step = step.nextPossibleAt(untilMs)) {
      Motion motion = step.motion;
      eitherWasAway |= motion == null || step.mayBeOutMs <= untilMs;
      if (motion != null) {
        Step next = step.next;
        long startMs = Math.max(fromMs, step.earliestMs);
        long endMs = next == null ? untilMs : Math.max(startMs, Math.min(untilMs, next.fromMs));
        way.add(new Stretch(step.instance, motion.positionAt(startMs), motion.positionAt(endMs)));
      }
    }
  }
}
