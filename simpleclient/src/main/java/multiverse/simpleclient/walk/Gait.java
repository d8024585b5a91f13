package multiverse.simpleclient.walk;

/**
 * How a bot wanders: it runs and idles in turn, each for a uniformly random time up to its limit.
 */
public record Gait(double speedMPerS, long maxRunMs, long maxIdleMs) {
  /** One change of motion every 1.4 s, as in Multiverse's published test. */
  public static final Gait STANDARD = new Gait(7, 5_000, 600);

  public Gait {
    if (!(speedMPerS >= 0) || maxRunMs < 1 || maxIdleMs < 0) {
      throw new IllegalArgumentException(
          "speed and idle time cannot be negative, and running time must be above zero");
    }
  }
}
