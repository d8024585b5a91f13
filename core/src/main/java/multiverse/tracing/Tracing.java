package multiverse.tracing;

import java.net.URI;
import java.util.Map;

/** Where a process's steps go. Thread-safe. Without an endpoint, OpenTelemetry is never loaded. */
public interface Tracing extends AutoCloseable {
  String ENDPOINT_FORM = "the URL of an OTLP/HTTP collector, such as http://localhost:4318";

  Tracing OFF =
      new Tracing() {
        @Override
        public Step begin(String name, long startNanos, Map<String, String> attributes) {
          return Step.UNTRACED;
        }

        @Override
        public Step follow(String name, String traceparent) {
          return Step.UNTRACED;
        }

        @Override
        public void close() {}
      };

  /** {@code endpoint} is empty, for no tracing, or has passed {@link #checkEndpoint}. */
  static Tracing to(String endpoint, String serviceName) {
    return endpoint.isEmpty() ? OFF : OtlpTracing.open(URI.create(endpoint), serviceName);
  }

  /** Returns the text, or throws IllegalArgumentException. */
  static String checkEndpoint(String text) {
    if (!text.isEmpty() && !(text.matches("https?://.+") && URI.create(text).getHost() != null)) {
      throw new IllegalArgumentException("\"" + text + "\" is not " + ENDPOINT_FORM);
    }
    return text;
  }

  /** Starts a trace, as of that reading of {@link System#nanoTime}. */
  Step begin(String name, long startNanos, Map<String, String> attributes);

  /** Continues another process's trace. An empty or malformed header continues nothing. */
  Step follow(String name, String traceparent);

  /** Gives the last steps a moment to leave. */
  @Override
  void close();
}
