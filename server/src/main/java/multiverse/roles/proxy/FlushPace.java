package multiverse.roles.proxy;

import com.google.common.primitives.Doubles;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;

/** Fits a shard's flushes to the CPU that it has: how often they come, and how many come early. */
final class FlushPace {
  /** A shard whose flushes are this share of an interval late is short of CPU. */
  private static final double MAX_LATE_SHARE = 0.1;

  /** Without it, a shard would be late itself as soon as the other had caught up. */
  private static final double LEAD_OVER_LATE_SHARD_MS = 25;

  private static final double MAX_YIELDING_INTERVAL_MS = 230;

  /** A shorter interval comes with so few clients that their writes are not worth saving. */
  private static final double MIN_INTERVAL_TO_POSTPONE_MS = 70;

  /** Among 50 walkers, nine in ten first changes come within this time of a flush. */
  private static final double MAX_POSTPONEMENT_MS = 65;

  /** With more near changes than this, early flushes would only shorten the interval unevenly. */
  private static final double CROWDED_CHANGES_PER_CLIENT_S = 4;

  /** In a crowd, near changes are only counted, and a sample does for that. */
  private static final int CROWDED_CHANGES_PER_SAMPLE = 8;

  /** While the shard is briefly short of CPU. It is enough for players who are spread out. */
  private static final double EARLY_FLUSHES_PER_CLIENT_S_IF_LATE = 1.2;

  /** A shard that is late for more of the time than this has no CPU for early flushes. */
  private static final double MAX_SHARE_OF_TIME_LATE = 0.2;

  private static final double LATE_SMOOTHING_S = 1;

  private static final double BURST_S = 0.25;

  /** World managers that take longer than this to answer are short of CPU too. */
  private static final double PROMPT_ANSWER_MS = 60;

  private static final double MAX_REST_PER_BUSY_TIME = 3;

  /** Views must not be a second late. */
  private static final double OVERDUE_MS = 450;

  final FlushInterval usual;

  private final LongSupplier answerDelayMs;

  /** How long the clients of the slowest other shard wait, or 0 if no other is late. */
  private final DoubleSupplier lateShardWaitMs;

  private double nearChangesLeft;
  private double earlyFlushesLeft;
  private boolean crowded;
  private boolean late;

  /** How much of the last second or so the shard has been late. */
  private double lateShare;

  FlushPace(FlushInterval usual, LongSupplier answerDelayMs, DoubleSupplier lateShardWaitMs) {
    this.usual = usual;
    this.answerDelayMs = answerDelayMs;
    this.lateShardWaitMs = lateShardWaitMs;
  }

  /**
   * A shard that has a core to itself slows down for one that has not. Otherwise it would use up
   * the CPU that the other lacks, and half of the clients would bear all of the delay.
   */
  double intervalMs() {
    return Math.max(
        usual.ms(crowded),
        Math.min(MAX_YIELDING_INTERVAL_MS, waitToYieldToMs() - LEAD_OVER_LATE_SHARD_MS));
  }

  /** One that has only slowed down for another is not, or the two would keep each other slow. */
  boolean isLate(double longestWaitMs) {
    return longestWaitMs > intervalMs() * (1 + MAX_LATE_SHARE) + Flusher.TICK_MS;
  }

  void startTick(double elapsedS, int clients, boolean isLate) {
    late = isLate || waitToYieldToMs() > 0;
    lateShare += ((late ? 1 : 0) - lateShare) * Math.min(1, elapsedS / LATE_SMOOTHING_S);
    double changesPerS = clients * CROWDED_CHANGES_PER_CLIENT_S;
    // It stays set until the allowance has had time to build up again.
    crowded = nearChangesLeft < (crowded ? changesPerS * BURST_S / 2 : 0);
    nearChangesLeft = refilled(nearChangesLeft, changesPerS, elapsedS);
    earlyFlushesLeft =
        refilled(earlyFlushesLeft, clients * EARLY_FLUSHES_PER_CLIENT_S_IF_LATE, elapsedS);
  }

  /** False once this tick has met enough of them to know that the clients stand in a crowd. */
  boolean wantsNearChanges() {
    return nearChangesLeft >= 0;
  }

  int nearChangesPerSample() {
    return flushesForNearChanges() ? 1 : CROWDED_CHANGES_PER_SAMPLE;
  }

  /** Counts a change near a client, and returns true if that client is to be flushed early. */
  boolean admitNearChange() {
    nearChangesLeft -= nearChangesPerSample();
    if (!flushesForNearChanges()) {
      return false;
    }
    if (earlyFlushesLeft < 1) {
      return !late;
    }
    earlyFlushesLeft--;
    return true;
  }

  /** How long a tick may take. Overdue views get as much of the loop as all its other work. */
  double workMs(double usualMs, double sinceLastTickMs, double longestWaitMs) {
    return longestWaitMs > OVERDUE_MS
        ? Doubles.constrainToRange(sinceLastTickMs, usualMs, FlushInterval.MAX_MS)
        : usualMs;
  }

  /**
   * How long to pause after a tick. Views can wait and lose nothing, while a world manager that
   * shares the cores only falls further behind.
   */
  double restMs(double busyMs, double longestWaitMs) {
    if (!late || longestWaitMs > OVERDUE_MS) {
      return 0;
    }
    return busyMs
        * Doubles.constrainToRange(
            answerDelayMs.getAsLong() / PROMPT_ANSWER_MS - 1, 0, MAX_REST_PER_BUSY_TIME);
  }

  /** False in a crowd, whose clients are cheaper to serve in step. */
  boolean flushesEarly() {
    return !crowded || usual.isFixed();
  }

  /**
   * How much longer than the interval a flush may wait for its oldest change to be that old. While
   * there is CPU to spare, flushes stay within the longest interval: Linux acknowledges each at
   * once if they are 200 ms apart, which takes as much of the proxy's CPU as the writes that are
   * saved.
   */
  double maxPostponementMs() {
    double intervalMs = usual.ms(crowded);
    if (usual.isFixed() || crowded || intervalMs < MIN_INTERVAL_TO_POSTPONE_MS) {
      return 0;
    }
    return lateShare > MAX_SHARE_OF_TIME_LATE
        ? MAX_POSTPONEMENT_MS
        : Doubles.constrainToRange(FlushInterval.MAX_MS - intervalMs, 0, MAX_POSTPONEMENT_MS);
  }

  private double waitToYieldToMs() {
    return usual.isFixed() ? 0 : lateShardWaitMs.getAsDouble();
  }

  private boolean flushesForNearChanges() {
    return flushesEarly() && lateShare <= MAX_SHARE_OF_TIME_LATE;
  }

  private static double refilled(double left, double perS, double elapsedS) {
    return Math.min(perS * BURST_S, left + perS * elapsedS);
  }
}
