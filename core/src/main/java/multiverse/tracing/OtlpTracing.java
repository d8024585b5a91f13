package multiverse.tracing;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends steps to a collector in the background, and drops them when it cannot keep up. */
final class OtlpTracing implements Tracing {
  private static final String HEADER = "traceparent";
  private static final int MAX_WAITING_STEPS = 8192;
  private static final int CLOSE_TIMEOUT_S = 3;

  private static final TextMapGetter<String> ONLY_HEADER =
      new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(String traceparent) {
          return List.of(HEADER);
        }

        @Override
        public @Nullable String get(@Nullable String traceparent, String key) {
          return key.equals(HEADER) ? traceparent : null;
        }
      };

  private final SdkTracerProvider provider;
  private final Tracer tracer;

  private OtlpTracing(SdkTracerProvider provider) {
    this.provider = provider;
    tracer = provider.get("multiverse");
  }

  static Tracing open(URI endpoint, String serviceName) {
    ExportTroubles.sendToLog();
    URI traces = endpoint.getPath().length() > 1 ? endpoint : endpoint.resolve("/v1/traces");
    return new OtlpTracing(
        SdkTracerProvider.builder()
            .addResource(Resource.builder().put("service.name", serviceName).build())
            .addSpanProcessor(
                BatchSpanProcessor.builder(
                        OtlpHttpSpanExporter.builder().setEndpoint(traces.toString()).build())
                    .setScheduleDelay(Duration.ofSeconds(1))
                    .setMaxQueueSize(MAX_WAITING_STEPS)
                    .build())
            .build());
  }

  @Override
  public Step begin(String name, long startNanos, Map<String, String> attributes) {
    SpanBuilder span =
        tracer
            .spanBuilder(name)
            .setNoParent()
            .setSpanKind(SpanKind.CLIENT)
            .setStartTimestamp(Instant.now().minusNanos(System.nanoTime() - startNanos));
    attributes.forEach(span::setAttribute);
    return new SpanStep(span.startSpan());
  }

  @Override
  public Step follow(String name, String traceparent) {
    if (traceparent.isEmpty()) {
      return Step.UNTRACED;
    }
    Context parent =
        W3CTraceContextPropagator.getInstance().extract(Context.root(), traceparent, ONLY_HEADER);
    return Span.fromContext(parent).getSpanContext().isSampled()
        ? new SpanStep(
            tracer.spanBuilder(name).setParent(parent).setSpanKind(SpanKind.SERVER).startSpan())
        : Step.UNTRACED;
  }

  @Override
  public void close() {
    provider.shutdown().join(CLOSE_TIMEOUT_S, TimeUnit.SECONDS);
  }

  private record SpanStep(Span span) implements Step {
    @Override
    public String traceparent() {
      Map<String, String> headers = new HashMap<>();
      W3CTraceContextPropagator.getInstance()
          .inject(
              Context.root().with(span), headers, (unused, key, value) -> headers.put(key, value));
      return headers.getOrDefault(HEADER, "");
    }

    @Override
    public void end(@Nullable String error) {
      if (error != null) {
        span.setStatus(StatusCode.ERROR, error);
      }
      span.end();
    }
  }
}
