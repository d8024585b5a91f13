package multiverse.simpleclient.checker;

import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import org.jspecify.annotations.Nullable;

/** Judges whether an entity belongs in a view, and is in its place there. Null means right. */
final class PositionCheck {
  /** Between the range and this many times it, an entity may be in view or not. */
  static final double LEAVE_RANGES = 1.05;

  static final double TOLERANCE_M = 0.5;
  private static final long MOMENT_MS = 10;

  private interface Judge {
    @Nullable Fault at(long timeMs, Point eye, long instance);
  }

  private PositionCheck() {}

  /**
   * What is wrong with the view of a bot at the end of a span, if it was right at no moment of it.
   * The steps are those at its start.
   *
   * @param seen null if it is not in the view
   */
  static @Nullable Fault ofBot(
      long fromMs,
      long untilMs,
      Step observer,
      Step subject,
      @Nullable Trajectory seen,
      double rangeM) {
    long firstTriedMs =
        PositionBounds.isPlainlyWrong(fromMs, untilMs, observer, subject, seen, rangeM)
            ? untilMs
            : fromMs;
    Fault fault = ofSteps(firstTriedMs, untilMs, observer, subject, seen, rangeM);
    // A turn and a leave reach a view at different times, so each may be right at its own moment.
    boolean isAtTheEdge =
        (fault == Fault.LEFT_OVER || fault == Fault.MISPLACED)
            && ofSteps(fromMs, untilMs, observer, subject, seen, Double.POSITIVE_INFINITY) == null
            && wasWithin(fromMs, untilMs, observer, subject, rangeM * LEAVE_RANGES);
    return isAtTheEdge ? null : fault;
  }

  private static boolean wasWithin(
      long fromMs, long untilMs, Step observer, Step subject, double rangeM) {
    for (long timeMs = untilMs; timeMs >= fromMs; timeMs -= MOMENT_MS) {
      if (isInRange(timeMs, observer.at(timeMs), subject.at(timeMs), rangeM)) {
        return true;
      }
    }
    return false;
  }

  /** Tries every moment. */
  static @Nullable Fault ofSteps(
      long fromMs,
      long untilMs,
      Step observer,
      Step subject,
      @Nullable Trajectory seen,
      double rangeM) {
    return atBestMoment(
        fromMs,
        untilMs,
        observer,
        (timeMs, eye, instance) -> {
          Fault fault = null;
          for (Step other = subject.at(timeMs);
              other != null;
              other = other.nextPossibleAt(timeMs)) {
            fault = ofStep(timeMs, eye, instance, other, seen, rangeM);
            if (fault == null) {
              break;
            }
          }
          return fault;
        });
  }

  /**
   * A short cut for most of a crowd: true if a step that is seen exactly was still the bot's latest
   * within the span, and in range then. If it is false, {@link #ofBot} decides.
   */
  static boolean isPlainlyRight(
      long fromMs, long untilMs, Track observer, Step seen, double rangeM) {
    Step next = seen.next;
    long timeMs = next == null ? untilMs : Math.min(untilMs, next.fromMs - 1);
    return timeMs >= Math.max(fromMs, seen.fromMs)
        && isInRange(timeMs, observer.at(timeMs), seen, rangeM);
  }

  /** True if both steps are in the world for certain at that time, and within range. */
  static boolean isInRange(long timeMs, Step observer, Step subject, double rangeM) {
    Motion eye = observer.motion;
    Motion other = subject.motion;
    if (eye == null
        || other == null
        || observer.instance != subject.instance
        || timeMs >= subject.mayBeOutMs) {
      return false;
    }
    double dx = eye.xAt(timeMs) - other.xAt(timeMs);
    double dz = eye.zAt(timeMs) - other.zAt(timeMs);
    return dx * dx + dz * dz < rangeM * rangeM;
  }

  /**
   * What {@link #ofBot} is for a bot, for any other entity.
   *
   * @param truth null if the world managers do not know of it near the observer
   */
  static @Nullable Fault ofStranger(
      long fromMs,
      long untilMs,
      Step observer,
      @Nullable Trajectory truth,
      @Nullable Trajectory seen,
      double rangeM) {
    return atBestMoment(
        fromMs, untilMs, observer, (timeMs, eye, instance) -> at(timeMs, eye, truth, seen, rangeM));
  }

  /**
   * The observer's own moves and those of others reach its proxy by different ways. So each of its
   * steps in the span is tried with each moment: just after a teleport, it rightly sees the new
   * place as that was a little before.
   */
  private static @Nullable Fault atBestMoment(
      long fromMs, long untilMs, Step observer, Judge judge) {
    Fault newest = null;
    for (long timeMs = untilMs; timeMs >= fromMs; timeMs -= MOMENT_MS) {
      for (Step own = observer.at(fromMs); own != null; own = own.nextPossibleAt(untilMs)) {
        Motion motion = own.motion;
        if (motion != null) {
          Step next = own.next;
          long eyeMs =
              Math.max(own.earliestMs, next == null ? timeMs : Math.min(timeMs, next.fromMs));
          Fault fault = judge.at(timeMs, motion.positionAt(eyeMs), own.instance);
          if (fault == null) {
            return null;
          }
          newest = timeMs == untilMs ? fault : newest;
        }
      }
    }
    return newest;
  }

  private static @Nullable Fault ofStep(
      long timeMs, Point eye, long instance, Step other, @Nullable Trajectory seen, double rangeM) {
    Motion truth = other.motionAt(timeMs);
    if (truth != null && timeMs >= other.mayBeOutMs) {
      // Its bot is no longer told where it is.
      return null;
    }
    if (truth != null && other.instance != instance) {
      return seen == null ? null : Fault.OTHER_INSTANCE;
    }
    return at(timeMs, eye, truth, seen, rangeM);
  }

  private static @Nullable Fault at(
      long timeMs,
      Point eye,
      @Nullable Trajectory truth,
      @Nullable Trajectory seen,
      double rangeM) {
    if (truth == null) {
      return seen == null ? null : Fault.GHOST;
    }
    Point place = truth.positionAt(timeMs);
    double distanceM = eye.groundDistanceTo(place);
    if (seen == null) {
      return distanceM < rangeM ? Fault.MISSING : null;
    }
    if (distanceM > rangeM * LEAVE_RANGES) {
      return Fault.LEFT_OVER;
    }
    return seen.positionAt(timeMs).distanceTo(place) > TOLERANCE_M ? Fault.MISPLACED : null;
  }
}
