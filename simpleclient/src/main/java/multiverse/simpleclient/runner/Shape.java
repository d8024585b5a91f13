package multiverse.simpleclient.runner;

import java.util.List;

/**
 * How many copies run, and for how long.
 *
 * @param copies the most at any time
 * @param stages empty for a ramp to all the copies, which then stay
 * @param startsPerS infinite for as fast as the server admits them
 * @param measuresRamp whether measuring starts at once, instead of after the ramp and the warm-up
 * @param durationMs counted from the end of the warm-up; {@link #FOREVER} for no limit
 */
public record Shape(
    int copies,
    List<Stage> stages,
    double startsPerS,
    boolean measuresRamp,
    long warmUpMs,
    long durationMs,
    long maxErrors) {
  public static final long FOREVER = Long.MAX_VALUE;

  /** A straight line from the last stage's number of copies to this one's. */
  public record Stage(long lengthMs, int copies) {}

  /** How many copies should be running this long after the start. */
  public int copiesAt(long elapsedMs) {
    if (stages.isEmpty()) {
      return copies;
    }
    int from = 0;
    long intoStageMs = elapsedMs;
    for (Stage stage : stages) {
      if (intoStageMs < stage.lengthMs) {
        return from
            + (int) Math.round((double) (stage.copies - from) * intoStageMs / stage.lengthMs);
      }
      intoStageMs -= stage.lengthMs;
      from = stage.copies;
    }
    return from;
  }

  public Shape measuringRamp() {
    return new Shape(copies, stages, startsPerS, true, warmUpMs, durationMs, maxErrors);
  }

  public Shape withoutDuration() {
    return new Shape(copies, stages, startsPerS, measuresRamp, warmUpMs, FOREVER, maxErrors);
  }

  public long stagesMs() {
    return stages.stream().mapToLong(Stage::lengthMs).sum();
  }
}
