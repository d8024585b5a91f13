package multiverse.roles.proxy;

import com.google.common.primitives.Doubles;
import java.util.function.IntSupplier;

/** The time between a client's flushes that suits the load, while there is CPU to spare. */
final class FlushInterval {
  /** This and a collector's pause stay under a quarter second. */
  static final double MAX_MS = 175;

  private static final double MIN_MS = 10;

  /** From about 9,000 clients on, the CPU that is saved is worth more than that margin. */
  private static final double FULL_PROXY_MS_PER_CLIENT = 0.019;

  private static final double MAX_MS_OF_FULL_PROXY = 190;

  /** A write costs the same whatever its size, so the interval grows with the root of the load. */
  private static final double MS_PER_ROOT_CLIENT = 1.7;

  /** Those who are near are served early, so the rest can wait longer. */
  private static final double SPREAD_OUT_MS_PER_CLIENT = 0.04;

  /** From about 4,600 clients on, a crowd's writes would otherwise fill the cores. */
  private static final double CROWDED_MS_PER_CLIENT = 0.025;

  /** This many property changes, events and lines a second cost as much as one more client. */
  private static final double UPDATES_PER_S_LIKE_A_CLIENT = 1.6;

  private static final double UPDATE_RATE_SMOOTHING_S = 2;

  private final IntSupplier proxyUsers;
  private final long fixedMs;
  private long updateCount;
  private double updatesPerS;

  /** With a fixed interval of 0, the interval follows the load. */
  FlushInterval(IntSupplier proxyUsers, long fixedMs) {
    this.proxyUsers = proxyUsers;
    this.fixedMs = fixedMs;
  }

  boolean isFixed() {
    return fixedMs > 0;
  }

  double ms(boolean crowded) {
    if (isFixed()) {
      return fixedMs;
    }
    int users = proxyUsers.getAsInt();
    double load = users + updatesPerS / UPDATES_PER_S_LIKE_A_CLIENT;
    return Doubles.constrainToRange(
        Math.max(
            MS_PER_ROOT_CLIENT * Math.sqrt(users),
            load * (crowded ? CROWDED_MS_PER_CLIENT : SPREAD_OUT_MS_PER_CLIENT)),
        MIN_MS,
        Doubles.constrainToRange(users * FULL_PROXY_MS_PER_CLIENT, MAX_MS, MAX_MS_OF_FULL_PROXY));
  }

  /** Takes the number of property changes, events and lines so far. */
  void noteUpdates(double elapsedS, long count) {
    updatesPerS *= StrictMath.exp(-elapsedS / UPDATE_RATE_SMOOTHING_S);
    updatesPerS += (count - updateCount) / UPDATE_RATE_SMOOTHING_S;
    updateCount = count;
  }
}
