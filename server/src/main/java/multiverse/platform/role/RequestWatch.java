package multiverse.platform.role;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import multiverse.metrics.Metric;
import multiverse.tracing.Step;
import multiverse.tracing.Tracing;
import org.jspecify.annotations.Nullable;

/** Times a process's work on clients' requests, and adds it to their traces. Thread-safe. */
public final class RequestWatch {
  /** Requests that were not traced, because their client had asked for too many. */
  @Metric final LongAdder ignoredTraces = new LongAdder();

  private final Tracing tracing;
  private final NamedCounters handled = new NamedCounters();
  private final NamedCounters nanos = new NamedCounters();

  public RequestWatch(Tracing tracing) {
    this.tracing = tracing;
  }

  /** For a role that only passes the request on: the one that answers it does the timing. */
  public Step relay(String role, Enum<?> type, String traceparent) {
    return tracing.follow(role + "." + label(type), traceparent);
  }

  public Step handle(String role, Enum<?> type, String traceparent) {
    return handle(role, type, traceparent, 1);
  }

  /** {@code weight} is how many requests this one stands for. */
  public Step handle(String role, Enum<?> type, String traceparent, int weight) {
    Step traced = traceparent.isEmpty() ? Step.UNTRACED : relay(role, type, traceparent);
    long startNanos = System.nanoTime();
    return new Step() {
      @Override
      public String traceparent() {
        return traced.traceparent();
      }

      @Override
      public void end(@Nullable String error) {
        long tookNanos = System.nanoTime() - startNanos;
        nanos.add(label(type), weight * tookNanos);
        handled.add(label(type), weight);
        traced.end(error);
      }
    };
  }

  @Metric
  public Map<String, Long> getHandledByType() {
    return handled.snapshot();
  }

  @Metric
  public Map<String, Long> getMicrosByType() {
    Map<String, Long> micros = nanos.snapshot();
    micros.replaceAll((type, total) -> total / 1000);
    return micros;
  }

  private static String label(Enum<?> type) {
    return type.name().toLowerCase(Locale.ROOT);
  }
}
