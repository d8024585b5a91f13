package multiverse.geometry;

/** Where an entity is at any time, until it is given another trajectory. Immutable. */
public sealed interface Trajectory permits Motion, Route {
  long startMs();

  /** The straight motion that is in force at that time. */
  Motion legAt(long timeMs);

  /** When the leg that is in force at that time gives way to another, if ever. */
  long legEndMs(long timeMs);

  /** The most that it reaches. */
  double speedMPerS();

  default Point positionAt(long timeMs) {
    Motion leg = legAt(timeMs);
    return new Point(leg.xAt(timeMs), leg.yAt(timeMs), leg.zAt(timeMs));
  }
}
