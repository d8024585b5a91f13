package multiverse.roles.proxy;

import com.google.common.primitives.Doubles;
import java.util.function.DoubleSupplier;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/** Decides how often a shard's clients are flushed, and how many of them may be flushed early. */
final class FlushPace {
  private static final double MIN_INTERVAL_MS = 10;

  /** While there are cores to spare, this and a collector's pause stay under a quarter second. */
  private static final double MAX_INTERVAL_MS = 175;

  /** From about 9,000 clients on, the CPU that is saved is worth more than that margin. */
  private static final double FULL_PROXY_INTERVAL_MS_PER_CLIENT = 0.019;

  private static final double MAX_INTERVAL_OF_FULL_PROXY_MS = 190;

  /** A shard whose flushes are this share of an interval late is short of CPU. */
  private static final double MAX_LATE_SHARE = 0.1;

  /** Below 1, so that two shards do not keep each other slow. */
  private static final double SHARE_OF_LATE_SHARD_WAIT = 0.95;

  private static final double MAX_YIELDING_INTERVAL_MS = 230;

  /** A write costs the same whatever its size, so the interval grows with the root of the load. */
  private static final double INTERVAL_MS_PER_ROOT_CLIENT = 1.7;

  /** Those who are near are served early, so the rest can wait longer. */
  private static final double SPREAD_OUT_INTERVAL_MS_PER_CLIENT = 0.04;

  /** A shorter interval comes with so few clients that their writes are not worth saving. */
  private static final double MIN_INTERVAL_TO_POSTPONE_MS = 70;

  /** Among 50 walkers, nine in ten first changes come within this time of a flush. */
  private static final double MAX_POSTPONEMENT_MS = 65;

  /** This many property changes, events and lines a second cost as much as one more client. */
  private static final double UPDATES_PER_S_LIKE_A_CLIENT = 1.6;

  private static final double UPDATE_RATE_SMOOTHING_S = 2;

  /** From about 4,600 clients on, a crowd's writes would otherwise fill the cores. */
  private static final double CROWDED_INTERVAL_MS_PER_CLIENT = 0.025;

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

  private final IntSupplier proxyUsers;
  private final LongSupplier answerDelayMs;

  /** How long the clients of the slowest other shard wait, or 0 if no other is late. */
  private final DoubleSupplier lateShardWaitMs;

  private final long fixedIntervalMs;
  private long updateCount;
  private double updatesPerS;
  private double nearChangesLeft;
  private double earlyFlushesLeft;
  private boolean crowded;
  private boolean late;

  /** How much of the last second or so the shard has been late. */
  private double lateShare;

  /** With a fixed interval of 0, the interval follows the load. */
  FlushPace(
      IntSupplier proxyUsers,
      LongSupplier answerDelayMs,
      DoubleSupplier lateShardWaitMs,
      long fixedIntervalMs) {
    this.lateShardWaitMs = lateShardWaitMs;
    this.answerDelayMs = answerDelayMs;
    this.proxyUsers = proxyUsers;
    this.fixedIntervalMs = fixedIntervalMs;
  }

  /**
   * A shard that has a core to itself slows down for one that has not. Otherwise it would use up
   * the CPU that the other lacks, and half of the clients would bear all of the delay.
   */
  double intervalMs() {
    return Math.max(
        usualIntervalMs(),
        Math.min(MAX_YIELDING_INTERVAL_MS, SHARE_OF_LATE_SHARD_WAIT * waitToYieldToMs()));
  }

  boolean isLate(double longestWaitMs) {
    return longestWaitMs > usualIntervalMs() * (1 + MAX_LATE_SHARE) + Flusher.TICK_MS;
  }

  private double waitToYieldToMs() {
    return fixedIntervalMs > 0 ? 0 : lateShardWaitMs.getAsDouble();
  }

  private double usualIntervalMs() {
    if (fixedIntervalMs > 0) {
      return fixedIntervalMs;
    }
    int users = proxyUsers.getAsInt();
    double load = users + updatesPerS / UPDATES_PER_S_LIKE_A_CLIENT;
    double intervalMs =
        Math.max(
            INTERVAL_MS_PER_ROOT_CLIENT * Math.sqrt(users),
            load * (crowded ? CROWDED_INTERVAL_MS_PER_CLIENT : SPREAD_OUT_INTERVAL_MS_PER_CLIENT));
    return Doubles.constrainToRange(
        intervalMs,
        MIN_INTERVAL_MS,
        Math.max(
            MAX_INTERVAL_MS,
            Math.min(MAX_INTERVAL_OF_FULL_PROXY_MS, users * FULL_PROXY_INTERVAL_MS_PER_CLIENT)));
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

  /** Takes the number of property changes, events and lines so far. */
  void noteUpdates(double elapsedS, long count) {
    updatesPerS *= StrictMath.exp(-elapsedS / UPDATE_RATE_SMOOTHING_S);
    updatesPerS += (count - updateCount) / UPDATE_RATE_SMOOTHING_S;
    updateCount = count;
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
        ? Doubles.constrainToRange(sinceLastTickMs, usualMs, MAX_INTERVAL_MS)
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
    return !crowded || fixedIntervalMs > 0;
  }

  /**
   * How much longer than the interval a flush may wait for its oldest change to be that old. While
   * there is CPU to spare, flushes stay within the longest interval: Linux acknowledges each at
   * once if they are 200 ms apart, which takes as much of the proxy's CPU as the writes that are
   * saved.
   */
  double maxPostponementMs() {
    double intervalMs = usualIntervalMs();
    if (fixedIntervalMs > 0 || crowded || intervalMs < MIN_INTERVAL_TO_POSTPONE_MS) {
      return 0;
    }
    return lateShare > MAX_SHARE_OF_TIME_LATE
        ? MAX_POSTPONEMENT_MS
        : Doubles.constrainToRange(MAX_INTERVAL_MS - intervalMs, 0, MAX_POSTPONEMENT_MS);
  }

  private boolean flushesForNearChanges() {
    return flushesEarly() && lateShare <= MAX_SHARE_OF_TIME_LATE;
  }

  private static double refilled(double left, double perS, double elapsedS) {
    return Math.min(perS * BURST_S, left + perS * elapsedS);
  }
}
