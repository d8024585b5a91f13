package multiverse.metrics;

/** The port for Prometheus and health checks. */
public interface MetricsMXBean {
  int getPort();

  /** What {@code /health} answers. */
  boolean isHealthy();

  long getRefusedConnections();
}
