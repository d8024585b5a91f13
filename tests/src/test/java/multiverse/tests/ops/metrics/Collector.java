package multiverse.tests.ops.metrics;

import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** Takes traces over OTLP/HTTP, and draws each as a tree. */
final class Collector implements AutoCloseable {
  private record Received(String service, Span span) {}

  private final Queue<Received> received = new ConcurrentLinkedQueue<>();
  private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

  Collector() throws IOException {
    server.createContext(
        "/v1/traces",
        exchange -> {
          for (ResourceSpans batch :
              ExportTraceServiceRequest.parseFrom(exchange.getRequestBody())
                  .getResourceSpansList()) {
            String service = value(batch.getResource().getAttributesList(), "service.name");
            batch
                .getScopeSpansList()
                .forEach(
                    scope ->
                        scope
                            .getSpansList()
                            .forEach(span -> received.add(new Received(service, span))));
          }
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** As in {@code bots:say(world:proxy.say(world:wmgr.say))}. */
  List<String> treesOfBot(int id) {
    return received.stream()
        .filter(root -> value(root.span.getAttributesList(), "bot.id").equals("" + id))
        .map(this::draw)
        .toList();
  }

  long spansOf(String name) {
    return received.stream().filter(one -> one.span.getName().equals(name)).count();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private String draw(Received parent) {
    String children =
        received.stream()
            .filter(
                child ->
                    child.span.getTraceId().equals(parent.span.getTraceId())
                        && child.span.getParentSpanId().equals(parent.span.getSpanId()))
            .map(this::draw)
            .sorted()
            .collect(Collectors.joining(" "));
    return parent.service
        + ":"
        + parent.span.getName()
        + (children.isEmpty() ? "" : "(" + children + ")");
  }

  private static String value(List<KeyValue> attributes, String key) {
    return attributes.stream()
        .filter(pair -> pair.getKey().equals(key))
        .map(pair -> pair.getValue().getStringValue())
        .findFirst()
        .orElse("");
  }
}
