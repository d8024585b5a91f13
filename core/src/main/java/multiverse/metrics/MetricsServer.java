package multiverse.metrics;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import multiverse.net.Sockets;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** Serves {@code /metrics} and {@code /health}. Until someone asks, it costs one socket. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class MetricsServer {
  private static final Logger LOG = LogManager.getLogger(MetricsServer.class);
  private static final int MAX_CONNECTIONS = 32;
  private static final int EXCHANGE_TIMEOUT_S = 30;

  private final String processName;
  private final Supplier<Optional<String>> trouble;
  @Metric private final AtomicLong refusedConnections = new AtomicLong();
  private @Nullable PrometheusPage page;
  private int connections;
  private volatile int port;

  /** {@code trouble} says why the process cannot do its job now, and is called on any thread. */
  public MetricsServer(String processName, Supplier<Optional<String>> trouble) {
    this.processName = processName;
    this.trouble = trouble;
  }

  /**
   * Listens until the loop ends. Blocks, so call it off the loop.
   *
   * @param required false to take a free port if that one is in use
   */
  public void listen(EventLoop loop, InetSocketAddress address, boolean required)
      throws IOException {
    ServerBootstrap server =
        new ServerBootstrap()
            .group(loop)
            .channel(Sockets.serverChannel())
            .childOption(ChannelOption.ALLOCATOR, Sockets.ALLOCATOR)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    accept(channel);
                  }
                });
    ChannelFuture bound = server.bind(address).awaitUninterruptibly();
    if (!bound.isSuccess() && !required) {
      bound = server.bind(address.getAddress(), 0).awaitUninterruptibly();
    }
    if (!bound.isSuccess()) {
      throw new IOException(
          "cannot serve metrics on %s:%d: %s"
              .formatted(address.getHostString(), address.getPort(), bound.cause().getMessage()),
          bound.cause());
    }
    port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
    MBeans.register("type=Metrics", this);
  }

  @Metric
  public int getPort() {
    return port;
  }

  /** What {@code /health} answers. */
  @Metric
  public boolean isHealthy() {
    return trouble.get().isEmpty();
  }

  private void accept(Channel channel) {
    channel.pipeline().addLast(new HttpServerCodec());
    if (connections >= MAX_CONNECTIONS) {
      refuse(
          channel,
          HttpResponseStatus.SERVICE_UNAVAILABLE,
          "This port has its limit of " + MAX_CONNECTIONS + " connections.");
      return;
    }
    connections++;
    Future<?> deadline =
        channel
            .eventLoop()
            .schedule(
                () -> refuse(channel, HttpResponseStatus.REQUEST_TIMEOUT, "No request came."),
                EXCHANGE_TIMEOUT_S,
                TimeUnit.SECONDS);
    channel
        .closeFuture()
        .addListener(
            closed -> {
              connections--;
              deadline.cancel(false);
            });
    channel.pipeline().addLast(new Exchange());
  }

  private void refuse(Channel channel, HttpResponseStatus status, String cause) {
    if (channel.isOpen()) {
      refusedConnections.incrementAndGet();
      channel.writeAndFlush(text(status, cause));
      channel.close();
    }
  }

  private FullHttpResponse answer(String uri) {
    try {
      return switch (new QueryStringDecoder(uri).rawPath()) {
        case "/metrics" ->
            response(HttpResponseStatus.OK, PrometheusPage.CONTENT_TYPE, page().render());
        case "/health" ->
            trouble
                .get()
                .map(cause -> text(HttpResponseStatus.SERVICE_UNAVAILABLE, cause))
                .orElseGet(() -> text(HttpResponseStatus.OK, "ok"));
        default -> text(HttpResponseStatus.NOT_FOUND, "This port serves /metrics and /health.");
      };
    } catch (RuntimeException e) {
      LOG.error("Cannot gather the metrics", e);
      return text(HttpResponseStatus.INTERNAL_SERVER_ERROR, e.toString());
    }
  }

  private synchronized PrometheusPage page() {
    if (page == null) {
      page = new PrometheusPage(processName);
    }
    return page;
  }

  private static FullHttpResponse text(HttpResponseStatus status, String line) {
    return response(
        status, "text/plain; charset=utf-8", (line + "\n").getBytes(StandardCharsets.UTF_8));
  }

  private static FullHttpResponse response(HttpResponseStatus status, String type, byte[] body) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(body));
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, type)
        .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length)
        .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
    return response;
  }

  /** Answers a connection's first request, off the loop. */
  private final class Exchange extends SimpleChannelInboundHandler<HttpObject> {
    private boolean asked;

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
      if (part.decoderResult().isFailure() || (asked && !(part instanceof LastHttpContent))) {
        refuse(context.channel(), HttpResponseStatus.BAD_REQUEST, "This port takes one plain GET.");
      } else if (part instanceof HttpRequest request) {
        asked = true;
        String uri = request.uri();
        ForkJoinPool.commonPool()
            .execute(
                () -> context.writeAndFlush(answer(uri)).addListener(ChannelFutureListener.CLOSE));
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }
}
