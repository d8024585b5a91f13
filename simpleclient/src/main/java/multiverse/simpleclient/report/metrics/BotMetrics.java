package multiverse.simpleclient.report.metrics;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.runner.RunListener;

/** Keeps a copy of each second's figures, for JMX to read on its own threads. */
public final class BotMetrics implements RunListener, BotsMXBean {
  private static final double MAX_HEALTHY_LAG_MS = 1000;

  private final Sample total = new Sample();
  private Sample latest = new Sample();

  /** Copies the sample before other agents' figures are added to it. */
  @Override
  public synchronized void addTo(Sample sample) {
    latest = new Sample();
    latest.addAfter(sample);
    total.addAfter(sample);
  }

  public synchronized Optional<String> trouble() {
    if (total.seconds() == 0) {
      return Optional.of("starting");
    }
    // A thread that is stuck records no lag at all.
    boolean stuck = latest.seconds() >= 1 && Double.isNaN(getLagP99Ms());
    return stuck || getLagP99Ms() > MAX_HEALTHY_LAG_MS
        ? Optional.of("the bots' threads are running late")
        : Optional.empty();
  }

  @Override
  public synchronized Map<String, Integer> getCountByState() {
    Map<String, Integer> counts = new TreeMap<>();
    latest.gauges(Names.BOTS).forEach((state, bots) -> counts.put(state, bots.intValue()));
    return counts;
  }

  @Override
  public synchronized Map<String, Long> getActionsByName() {
    Map<String, Long> counts = new TreeMap<>();
    total.timings(Names.ACTION).forEach((name, timing) -> counts.put(name, timing.getTotalCount()));
    return counts;
  }

  @Override
  public synchronized Map<String, Long> getActionErrorsByName() {
    return total.counters(Names.ACTION_ERRORS);
  }

  @Override
  public synchronized Map<String, Double> getActionP99MsByName() {
    Map<String, Double> times = new TreeMap<>();
    total
        .timings(Names.ACTION)
        .keySet()
        .forEach(name -> times.put(name, percentileMs(Names.ACTION + name, 99)));
    return times;
  }

  @Override
  public synchronized long getMismatches() {
    return total.counter(Names.MISMATCHES);
  }

  @Override
  public synchronized long getErrors() {
    return total.counter(Names.ERRORS);
  }

  @Override
  public synchronized long getResumes() {
    return total.counter(Names.RESUMES);
  }

  @Override
  public synchronized Map<String, Long> getBytesSentByType() {
    return total.counters(Names.SENT + Names.BYTES);
  }

  @Override
  public synchronized Map<String, Long> getBytesReceivedByType() {
    return total.counters(Names.RECEIVED + Names.BYTES);
  }

  @Override
  public double getDelayP50Ms() {
    return percentileMs(Names.DELAY, 50);
  }

  @Override
  public double getDelayP99Ms() {
    return percentileMs(Names.DELAY, 99);
  }

  @Override
  public double getLagP99Ms() {
    return percentileMs(Names.LAG, 99);
  }

  private synchronized double percentileMs(String timing, double percentile) {
    return Objects.requireNonNullElse(latest.percentileMs(timing, percentile), Double.NaN);
  }
}
