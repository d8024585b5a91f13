package multiverse.simpleclient.watch;

import java.util.HashMap;
import java.util.Map;
import multiverse.protocol.ProcessFigures;
import multiverse.simpleclient.measure.Sample;

/** Turns the servers' running totals into what happened between two samples. Thread-safe. */
final class FigureChanges {
  private static final String PREFIX = "server.";

  /** After this many samples without a word, a process's gauges read zero. */
  private static final int SAMPLES_REMEMBERED = 3;

  private record Heard(ProcessFigures figures, long sampleNumber) {}

  private final Map<String, Heard> latest = new HashMap<>();
  private final Map<String, Long> increases = new HashMap<>();
  private long sampleNumber;

  /** What a process did before it was first heard is not the run's. */
  synchronized void add(ProcessFigures now) {
    Heard before = latest.put(now.getName(), new Heard(now, sampleNumber));
    if (before != null) {
      boolean restarted = before.figures.getStartedMs() != now.getStartedMs();
      now.getCountersMap()
          .forEach(
              (name, total) ->
                  increases.merge(
                      name,
                      restarted ? total : total - before.figures.getCountersOrDefault(name, 0),
                      Long::sum));
    }
  }

  synchronized void moveTo(Sample sample) {
    increases.forEach((name, increase) -> sample.count(PREFIX + name, increase));
    increases.clear();
    for (Heard heard : latest.values()) {
      boolean gone = sampleNumber - heard.sampleNumber >= SAMPLES_REMEMBERED;
      heard
          .figures
          .getGaugesMap()
          .forEach((name, value) -> sample.gauge(PREFIX + name, gone ? 0 : value));
    }
    sampleNumber++;
  }
}
