package multiverse.simpleclient.report.html;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;

/** Chooses what is charted, from a run's samples over time. */
final class Charts {
  private static final double BYTES_PER_MB = 1 << 20;

  /** A phase may end with a sliver of a second, whose rates would show as false peaks. */
  private static final double MIN_POINT_S = 0.5;

  private final List<Sample> points = new ArrayList<>();

  private final OptionalDouble firstFailureS;

  Charts(List<Sample> samples, OptionalDouble firstFailureS) {
    this.firstFailureS = firstFailureS;
    for (Sample sample : samples) {
      if (points.isEmpty() || sample.seconds() >= MIN_POINT_S) {
        points.add(sample.condensed());
      } else {
        points.get(points.size() - 1).addAfter(sample);
      }
    }
  }

  List<Chart> ofBots() {
    Chart states = chart("Bots by state", "bots");
    for (BotState state : BotState.values()) {
      String gauge = Names.BOTS + state.label();
      if (points.stream().anyMatch(point -> point.gauge(gauge) > 0)) {
        states.line(
            state.label().replace('_', ' '), state == BotState.FAILED, point -> point.gauge(gauge));
      }
    }
    return List.of(
        states,
        percentiles("Delay, from one bot to another", Names.DELAY),
        chart("Actions", "a second")
            .line("actions", point -> perSecond(point, Names.ACTIONS))
            .line("moves and lines sent", point -> perSecond(point, Names.SENDS)),
        chart("Errors", "a second")
            .line("mismatches", point -> whileChecked(point, point.counter(Names.MISMATCHES)))
            .line("excused", point -> whileChecked(point, point.sum(Names.EXCUSED)))
            .line("lost links", point -> perSecond(point, Names.RESUMES))
            .line("failed actions", point -> point.sum(Names.ACTION_ERRORS) / point.seconds())
            .line(
                "script faults",
                point ->
                    point.counters(Names.SERVER_UPTIME_MS).isEmpty()
                        ? Double.NaN
                        : point.sum(Names.SERVER_SCRIPT_FAULTS) / point.seconds())
            .line("errors", true, point -> perSecond(point, Names.ERRORS)),
        percentiles("Action time, from when due", Names.ACTIONS),
        chart("Traffic", "kB a second")
            .line(
                "received",
                point -> point.sum(Names.RECEIVED + Names.BYTES) / 1000.0 / point.seconds())
            .line("sent", point -> point.sum(Names.SENT + Names.BYTES) / 1000.0 / point.seconds()),
        chart("The bots' own CPU", "cores")
            .line("bots", point -> perSecond(point, Names.CPU_MS) / 1000),
        percentiles("The bots' own lag", Names.LAG));
  }

  /** Empty if the run got no figures from the server. */
  List<Chart> ofServer() {
    if (points.stream().allMatch(point -> point.counters(Names.SERVER_CPU_MS).isEmpty())) {
      return List.of();
    }
    Chart memory = gauges(chart("Memory", "MB"), Names.SERVER_RSS_BYTES, BYTES_PER_MB, " resident");
    return List.of(
        counters(
            "CPU",
            "cores",
            Names.SERVER_CPU_MS,
            (point, name) -> perSecondOf(name, point, Names.SERVER_CPU_MS) / 1000),
        gauges(chart("Flush interval", "ms"), Names.SERVER_FLUSH_INTERVAL_MICROS, 1000, ""),
        gauges(chart("Tick time", "ms"), Names.SERVER_TICK_MICROS, 1000, ""),
        gauges(chart("Queue depths", "waiting"), Names.SERVER_QUEUE, 1, ""),
        meanMs("Time per request", Names.SERVER_REQUEST_MICROS, Names.SERVER_REQUESTS),
        gauges(memory, Names.SERVER_HEAP_BYTES, BYTES_PER_MB, " heap"),
        meanMs("Store time per call", Names.SERVER_STORE_MICROS, Names.SERVER_STORE_CALLS),
        counters(
            "Store pool use",
            "connections busy",
            Names.SERVER_POOL_BUSY_MICROS,
            (point, name) -> perSecondOf(name, point, Names.SERVER_POOL_BUSY_MICROS) / 1e6));
  }

  private Chart percentiles(String title, String timing) {
    Chart chart = chart(title, "ms");
    for (int percentile : new int[] {50, 95, 99}) {
      chart.line(
          "p" + percentile,
          point -> Objects.requireNonNullElse(point.percentileMs(timing, percentile), Double.NaN));
    }
    return chart;
  }

  private Chart meanMs(String title, String micros, String calls) {
    return counters(
        title,
        "ms, mean",
        calls,
        (point, name) -> point.counter(micros + name) / 1000.0 / point.counter(calls + name));
  }

  /** A line for each counter under the prefix, with gaps where the server did not report it. */
  private Chart counters(
      String title, String unit, String prefix, ToDoubleBiFunction<Sample, String> value) {
    Chart chart = chart(title, unit);
    for (String name : names(point -> point.counters(prefix))) {
      chart.line(
          name,
          point ->
              point.counters(prefix).containsKey(name)
                  ? value.applyAsDouble(point, name)
                  : Double.NaN);
    }
    return chart;
  }

  private Chart gauges(Chart chart, String prefix, double perUnit, String suffix) {
    for (String name : names(point -> point.gauges(prefix))) {
      chart.line(
          name + suffix,
          point ->
              point.gauges(prefix).containsKey(name)
                  ? point.gauge(prefix + name) / perUnit
                  : Double.NaN);
    }
    return chart;
  }

  private List<String> names(Function<Sample, Map<String, Long>> figures) {
    return points.stream()
        .flatMap(point -> figures.apply(point).keySet().stream())
        .distinct()
        .sorted()
        .toList();
  }

  private Chart chart(String title, String unit) {
    return new Chart(title, unit, points, firstFailureS);
  }

  private static double perSecond(Sample point, String counter) {
    return point.counter(counter) / point.seconds();
  }

  /** A process's answer covers all the time since its last, which may be several points back. */
  private static double perSecondOf(String process, Sample point, String prefix) {
    long coveredMs = point.counter(Names.SERVER_UPTIME_MS + process);
    return point.counter(prefix + process) / (coveredMs > 0 ? coveredMs / 1000.0 : point.seconds());
  }

  private static double whileChecked(Sample point, long findings) {
    return findings > 0 || point.counter(Names.VIEW_CHECKS) > 0
        ? findings / point.seconds()
        : Double.NaN;
  }
}
