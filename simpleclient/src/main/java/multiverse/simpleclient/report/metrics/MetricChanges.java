package multiverse.simpleclient.report.metrics;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import multiverse.protocol.ProcessFigures;
import multiverse.simpleclient.measure.Sample;

/** Turns the servers' running totals into what happened between two samples. Thread-safe. */
final class MetricChanges {
  private static final String PREFIX = "server.";

  /** After this many samples without a word, a process's gauges are unknown. */
  private static final int SAMPLES_REMEMBERED = 3;

  private record Heard(ProcessFigures figures, long sampleNumber) {}

  private final Map<String, Heard> latest = new HashMap<>();
  private final Map<String, Long> increases = new HashMap<>();
  private long sampleNumber;
  private long begunNanos = System.nanoTime();

  /** The run begins, and what has been heard so far is no part of it. */
  synchronized void begin() {
    increases.clear();
    begunNanos = System.nanoTime();
  }

  /** What a process did before it was first heard is not the run's, unless it started during it. */
  synchronized void add(ProcessFigures now) {
    Heard before = latest.put(now.getName(), new Heard(now, sampleNumber));
    boolean isNew =
        before == null
            ? now.getCountersOrDefault("uptime_ms." + now.getName(), Long.MAX_VALUE)
                < TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - begunNanos)
            : before.figures.getStartedMs() != now.getStartedMs();
    ProcessFigures base =
        isNew ? ProcessFigures.getDefaultInstance() : before == null ? now : before.figures;
    if (isNew || before != null) {
      now.getCountersMap()
          .forEach(
              (name, total) ->
                  increases.merge(name, total - base.getCountersOrDefault(name, 0), Long::sum));
    }
  }

  /** The processes that have been heard lately. */
  synchronized Set<String> living() {
    return latest.values().stream()
        .filter(heard -> !isGone(heard))
        .map(heard -> heard.figures.getName())
        .collect(Collectors.toSet());
  }

  synchronized void moveTo(Sample sample) {
    increases.forEach((name, increase) -> sample.count(PREFIX + name, increase));
    increases.clear();
    for (Heard heard : latest.values()) {
      Map<String, Long> gauges = heard.figures.getGaugesMap();
      if (isGone(heard)) {
        gauges.keySet().forEach(name -> sample.endGauge(PREFIX + name));
      } else {
        gauges.forEach((name, value) -> sample.gauge(PREFIX + name, value));
      }
    }
    sampleNumber++;
  }

  private boolean isGone(Heard heard) {
    return sampleNumber - heard.sampleNumber >= SAMPLES_REMEMBERED;
  }
}
