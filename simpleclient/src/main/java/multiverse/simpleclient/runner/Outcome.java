package multiverse.simpleclient.runner;

import java.util.Comparator;
import java.util.List;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.measure.Series;
import org.HdrHistogram.Histogram;

/**
 * All that a run measured.
 *
 * @param clients the copies that were asked for
 * @param loginSeconds from the first attempt to the last bot's first view
 * @param measured the part of {@code total} that fell in {@link Phase#MEASURE}
 * @param fates every bot, as it was before the run logged it out, unless that failed
 * @param endedBy why the run ended
 * @param startedMs by the wall clock
 * @param shortfall how the run fell short of its plan, or empty if it did not
 */
public record Outcome(
    int clients,
    double loginSeconds,
    Sample total,
    Sample measured,
    Series series,
    List<BotEnding> fates,
    String endedBy,
    long startedMs,
    String shortfall) {

  /** That of a run which has just ended as planned. */
  public Outcome(
      int clients,
      double loginSeconds,
      Sample total,
      Sample measured,
      Series series,
      List<BotEnding> fates,
      String endedBy) {
    this(
        clients,
        loginSeconds,
        total,
        measured,
        series,
        fates,
        endedBy,
        System.currentTimeMillis() - Math.round(total.seconds() * 1000),
        "");
  }

  /** That of a run which did nothing. */
  public static Outcome empty() {
    return new Outcome(0, 0, new Sample(), new Sample(), new Series(), List.of(), "");
  }

  /** For how long the bots' threads, added up, ran later than that while the run measured. */
  public double lateSeconds(double lagMs) {
    Histogram lag = measured.timing(Names.LAG);
    long probes = lag.getTotalCount() - lag.getCountBetweenValues(0, (long) (lagMs * 1000));
    return (double) (probes * LagProbe.INTERVAL_NANOS) / 1e9;
  }

  /** The first shortfall counts. */
  public Outcome withShortfall(String another) {
    return new Outcome(
        clients,
        loginSeconds,
        total,
        measured,
        series,
        fates,
        endedBy,
        startedMs,
        shortfall.isEmpty() ? another : shortfall);
  }

  /** The earliest comes first. */
  public List<Failure> failuresInOrder() {
    return total.failures().stream().sorted(Comparator.comparingLong(Failure::timeMs)).toList();
  }

  /** How far into the run it began. */
  public double secondsAt(Failure failure) {
    return Math.max(0, failure.timeMs() - startedMs) / 1000.0;
  }

  public long dropped() {
    return fates.stream().filter(BotEnding::isDropped).mapToLong(BotEnding::bots).sum();
  }
}
