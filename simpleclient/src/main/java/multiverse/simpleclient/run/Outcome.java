package multiverse.simpleclient.run;

import java.util.List;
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
 */
public record Outcome(
    int clients,
    double loginSeconds,
    Sample total,
    Sample measured,
    Series series,
    List<Fate> fates,
    String endedBy) {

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

  public long dropped() {
    return fates.stream().filter(Fate::isDropped).mapToLong(Fate::bots).sum();
  }
}
