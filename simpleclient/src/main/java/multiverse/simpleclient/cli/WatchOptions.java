package multiverse.simpleclient.cli;

import io.netty.channel.EventLoop;
import java.io.IOException;
import java.util.Objects;
import multiverse.metrics.MBeans;
import multiverse.metrics.MetricsServer;
import multiverse.net.Sockets;
import multiverse.simpleclient.report.metrics.BotMetrics;
import multiverse.simpleclient.report.metrics.ServerMetrics;
import multiverse.simpleclient.report.metrics.ServerSummary;
import multiverse.tracing.Tracing;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for metrics and traces. What they start lasts for all the runs of a process. */
public final class WatchOptions implements AutoCloseable {
  private static final int DEFAULT_PORT = 5199;

  @Option(
      names = "--metrics",
      paramLabel = "[HOST:]PORT",
      description =
          "Serve /metrics and /health here (default 127.0.0.1:5199, or else a free port).")
  private @Nullable String metrics;

  @Option(
      names = "--otlp",
      paramLabel = "URL",
      description = "Send OpenTelemetry traces to this OTLP/HTTP collector.")
  private String otlpEndpoint = "";

  @Option(
      names = "--otlp-sample",
      paramLabel = "SHARE",
      description = "The share of actions and moves to trace, from 0 to 1 (default 0.01).")
  private double tracedShare = 0.01;

  @Option(
      names = "--no-server-figures",
      description =
          "Do not ask the servers for their figures, which takes the bot key. The run then passes without knowing whether hooks failed.")
  private boolean noServerFigures;

  private final BotMetrics botMetrics = new BotMetrics();
  private Tracing tracing = Tracing.OFF;
  private @Nullable EventLoop loop;

  public void addTo(Setup setup) throws IOException {
    if (loop == null) {
      loop = start();
    }
    setup.bots.tracing(tracing, otlpEndpoint.isEmpty() ? 0 : tracedShare);
    setup.listeners.add(botMetrics);
  }

  /** After {@link #addTo}. Only one of a run's agents may ask, or the figures would count twice. */
  public void askServers(Setup setup) {
    if (!noServerFigures) {
      setup.listeners.add(ServerMetrics.connect(Objects.requireNonNull(loop), setup.bots));
      setup.criteria.add(ServerSummary::judge);
    }
    setup.summarisers.add(ServerSummary::add);
  }

  private EventLoop start() throws IOException {
    Validate.isTrue(tracedShare >= 0 && tracedShare <= 1, "--otlp-sample must be from 0 to 1");
    String name = "bots_" + ProcessHandle.current().pid();
    tracing = Tracing.to(Tracing.checkEndpoint(otlpEndpoint), "bots");
    String where = Objects.requireNonNullElse(metrics, "" + DEFAULT_PORT);
    Address address = Address.parse(where.matches("\\d+") ? "127.0.0.1:" + where : where);
    EventLoop started = Sockets.newEventLoops("watch", 1).next();
    MetricsServer server = new MetricsServer(name, botMetrics::trouble);
    MBeans.register("type=Bots", botMetrics);
    server.listen(started, address.resolve(DEFAULT_PORT), metrics != null);
    if (metrics == null && server.getPort() != DEFAULT_PORT) {
      System.err.println("notice: metrics are on port " + server.getPort());
    }
    return started;
  }

  @Override
  public void close() {
    tracing.close();
    if (loop != null) {
      loop.parent().shutdownGracefully();
    }
  }
}
