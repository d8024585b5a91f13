package multiverse.simpleclient.measure;

import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * The figures of a span of time. Its size is bounded, and it holds no time of day, so samples of
 * different machines add up whatever their clocks say. Not thread-safe.
 */
public final class Sample {
  /** Past these limits, new names and kinds of failure are pooled. */
  private static final int MAX_TIMINGS = 200;

  private static final int MAX_FAILURE_KINDS = 100;

  private static final String OTHER = "(other)";
  private static final List<String> BY_ACTION = List.of(Names.ACTION_ERRORS, Names.ACTION_DECLINED);
  private static final long UNKNOWN = Long.MIN_VALUE;
  private static final int DIGITS = 3;
  private static final int CONDENSED_DIGITS = 2;

  private final Object2LongOpenHashMap<String> counters = new Object2LongOpenHashMap<>();
  private final Object2LongOpenHashMap<String> gauges = new Object2LongOpenHashMap<>();
  private final Map<String, Histogram> timingsMicros = new HashMap<>();
  private final Map<String, Failure> failures = new LinkedHashMap<>();
  private final int digits;
  private double seconds;

  public Sample() {
    this(DIGITS);
  }

  private Sample(int digits) {
    this.digits = digits;
  }

  public void count(String name, long amount) {
    counters.addTo(name, amount);
  }

  public void gauge(String name, long value) {
    gauges.put(name, value);
  }

  /**
   * Ends a gauge, whose last value would otherwise hold in the samples that this is added after.
   */
  public void endGauge(String name) {
    gauges.put(name, UNKNOWN);
  }

  public void time(String name, long nanos) {
    timing(name).recordValue(Math.max(0, nanos / 1000));
  }

  /** Counts an action, and its error if it failed. */
  public void action(String name, long nanos, boolean failed) {
    String timing = pooled(Names.ACTION + name);
    time(timing, nanos);
    count(Names.ACTIONS, 1);
    if (failed) {
      count(Names.ACTION_ERRORS + timing.substring(Names.ACTION.length()), 1);
    }
  }

  /** For an action that has been counted. */
  public void declined(String name) {
    count(pooledCounter(Names.ACTION_DECLINED + name), 1);
  }

  public void fail(Failure failure) {
    String kind = failure.kind();
    if (failures.size() < MAX_FAILURE_KINDS || failures.containsKey(kind)) {
      failures.merge(kind, failure, Failure::plus);
    } else {
      failures.merge(
          OTHER,
          new Failure(OTHER, "", failure.count(), List.of(), failure.timeMs()),
          Failure::plus);
    }
  }

  /** The histogram of that name, in microseconds, to read or record in. */
  public Histogram timing(String name) {
    Histogram known = timingsMicros.get(name);
    return known != null
        ? known
        : timingsMicros.computeIfAbsent(pooled(name), unused -> new Histogram(digits));
  }

  /** Null where nothing was timed. */
  public @Nullable Double percentileMs(String name, double percentile) {
    Histogram timing = timingsMicros.get(name);
    return timing == null || timing.getTotalCount() == 0
        ? null
        : timing.getValueAtPercentile(percentile) / 1000.0;
  }

  public long counter(String name) {
    return counters.getLong(name);
  }

  public long gauge(String name) {
    long value = gauges.getLong(name);
    return value == UNKNOWN ? 0 : value;
  }

  /** The counters that start with the prefix, by the rest of their names. */
  public Map<String, Long> counters(String prefix) {
    return under(prefix, counters);
  }

  public long sum(String prefix) {
    return counters(prefix).values().stream().mapToLong(Long::longValue).sum();
  }

  public Map<String, Long> gauges(String prefix) {
    Map<String, Long> known = under(prefix, gauges);
    known.values().removeIf(value -> value == UNKNOWN);
    return known;
  }

  public Map<String, Histogram> timings(String prefix) {
    return under(prefix, timingsMicros);
  }

  /** Most frequent first. */
  public List<Failure> failures() {
    return failures.values().stream()
        .sorted(Comparator.comparingLong(Failure::count).reversed())
        .toList();
  }

  public double seconds() {
    return seconds;
  }

  public void setSeconds(double seconds) {
    this.seconds = seconds;
  }

  /** Adds what another thread or agent measured in the same span. */
  public void addBeside(Sample other) {
    addTotals(other);
    other.gauges.forEach(
        (name, value) ->
            gauge(
                name,
                name.startsWith(Names.WORLD) ? Math.max(gauge(name), value) : gauge(name) + value));
    seconds = Math.max(seconds, other.seconds);
  }

  /** Adds the span that came next. Its gauges replace these. */
  public void addAfter(Sample later) {
    addTotals(later);
    gauges.putAll(later.gauges);
    seconds += later.seconds;
  }

  /** A small copy for charts: no failures, coarser histograms, and one timing for all actions. */
  public Sample condensed() {
    Sample small = new Sample(CONDENSED_DIGITS);
    small.seconds = seconds;
    small.counters.putAll(counters);
    small.gauges.putAll(gauges);
    timingsMicros.forEach(
        (name, timing) ->
            small.timing(name.startsWith(Names.ACTION) ? Names.ACTIONS : name).add(timing));
    return small;
  }

  private void addTotals(Sample other) {
    other.timingsMicros.forEach((name, timing) -> timing(name).add(timing));
    other.counters.forEach((name, amount) -> count(pooledCounter(name), amount));
    other.failures.values().forEach(this::fail);
  }

  private String pooled(String timing) {
    boolean fits =
        timingsMicros.size() < MAX_TIMINGS
            || timingsMicros.containsKey(timing)
            || !timing.startsWith(Names.ACTION);
    return fits ? timing : Names.ACTION + OTHER;
  }

  private String pooledCounter(String name) {
    for (String prefix : BY_ACTION) {
      if (name.startsWith(prefix)
          && !timingsMicros.containsKey(Names.ACTION + name.substring(prefix.length()))) {
        return prefix + OTHER;
      }
    }
    return name;
  }

  private static <V> Map<String, V> under(String prefix, Map<String, V> all) {
    Map<String, V> found = new TreeMap<>();
    all.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)) {
            found.put(name.substring(prefix.length()), value);
          }
        });
    return found;
  }
}
