package multiverse.simpleclient.checker;

import multiverse.geometry.Motion;
import org.jspecify.annotations.Nullable;

/** A character's motion, from one change until the next. Steps link forward in time. */
final class Step {
  static final long NEVER = Long.MAX_VALUE;

  /** A character that leaves stays in view for as long as its hooks run, up to this. */
  private static final long MAX_DEPARTURE_MS = 10_000;

  /** The bots know the world's clock only as well as the round trips of their pings allow. */
  private static final long CLOCK_SLACK_MS = 250;

  /** Null before the first login. */
  final @Nullable Motion motion;

  final long instance;

  /** When its bot sent it, or learnt of it. */
  final long fromMs;

  /** The server may have set it this early, and shown it to others first. */
  final long earliestMs;

  /** The server starts to take the character out between these times. */
  final long mayBeOutMs;

  final long dueOutMs;

  /** False where the server set the motion. */
  final boolean sent;

  final long nanos = System.nanoTime();

  /**
   * Whoever has decoded all since this time can tell whose step this is. See {@link Signatures}.
   */
  volatile long recognizableSinceMs = Long.MIN_VALUE;

  volatile @Nullable Step next;

  private Step(
      @Nullable Motion motion,
      long instance,
      long fromMs,
      long earliestMs,
      long mayBeOutMs,
      long dueOutMs,
      boolean sent) {
    this.motion = motion;
    this.instance = instance;
    this.fromMs = fromMs;
    this.earliestMs = earliestMs;
    this.mayBeOutMs = mayBeOutMs;
    this.dueOutMs = dueOutMs;
    this.sent = sent;
  }

  /** Before the first login. */
  static Step absent() {
    return new Step(null, 0, Long.MIN_VALUE, Long.MIN_VALUE, NEVER, NEVER, false);
  }

  static Step sent(Motion motion, long instance, long nowMs) {
    return new Step(motion, instance, nowMs, nowMs, NEVER, NEVER, true);
  }

  /** After a login, a teleport or a correction. */
  static Step placed(Motion motion, long instance, long earliestMs, long nowMs) {
    return new Step(
        motion, instance, nowMs, Math.min(earliestMs, nowMs) - CLOCK_SLACK_MS, NEVER, NEVER, false);
  }

  static Step leaving(Motion motion, long instance, long nowMs, long mayBeOutMs, long dueOutMs) {
    return new Step(motion, instance, nowMs, nowMs, mayBeOutMs, dueOutMs, false);
  }

  /** This step or a later one: that which the bot held to be true at that time. */
  Step at(long timeMs) {
    Step step = this;
    for (Step later = next; later != null && later.fromMs <= timeMs; later = later.next) {
      step = later;
    }
    return step;
  }

  /** The next of the later steps that the server may have applied by that time, or null. */
  @Nullable Step nextPossibleAt(long timeMs) {
    Step later = next;
    while (later != null && later.earliestMs > timeMs) {
      later = later.next;
    }
    return later;
  }

  /** Null if the character was out of the world for certain. */
  @Nullable Motion motionAt(long timeMs) {
    return timeMs - MAX_DEPARTURE_MS < dueOutMs ? motion : null;
  }

  /** True if the server has set no motion from this step on. */
  boolean isFollowedOnlyBySent() {
    for (Step step = this; step != null; step = step.next) {
      if (!step.sent) {
        return false;
      }
    }
    return true;
  }
}
