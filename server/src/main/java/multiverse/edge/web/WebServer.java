package multiverse.edge.web;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.FORBIDDEN;
import static io.netty.handler.codec.http.HttpResponseStatus.METHOD_NOT_ALLOWED;
import static io.netty.handler.codec.http.HttpResponseStatus.NOT_FOUND;
import static io.netty.handler.codec.http.HttpResponseStatus.NOT_MODIFIED;
import static io.netty.handler.codec.http.HttpResponseStatus.OK;
import static io.netty.handler.codec.http.HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE;
import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.util.JSONObjectUtils;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpChunkedInput;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.handler.stream.ChunkedStream;
import io.netty.handler.stream.ChunkedWriteHandler;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import multiverse.edge.link.Handshakes;
import multiverse.edge.link.Transport;
import multiverse.edge.transport.ChannelLink;
import multiverse.metrics.Metric;
import multiverse.net.WebSocketBytes;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.Settings;
import multiverse.wire.Frames;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** Answers one HTTP request per connection, with a file or by opening a WebSocket. Thread-safe. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
public final class WebServer {
  private static final Logger LOG = LogManager.getLogger(WebServer.class);
  private static final int MAX_BODY_BYTES = 1024;
  private static final int MAX_LINE_BYTES = 4096;

  /** Browsers send every cookie that any other program on the same host has set. */
  private static final int MAX_HEADER_BYTES = 32 * 1024;

  /** What reverse proxies and tunnels add to the requests that they pass on. */
  private static final List<String> FORWARDING_HEADERS =
      List.of(
          "Forwarded",
          "X-Forwarded-For",
          "X-Forwarded-Host",
          "X-Forwarded-Proto",
          "X-Real-IP",
          "Via");

  private static final WebSocketDecoderConfig WEB_SOCKET =
      WebSocketDecoderConfig.newBuilder()
          .maxFramePayloadLength(4 * Frames.MAX_CLIENT_FRAME_BYTES)
          // The role tells the client why, counts it, and closes.
          .closeOnProtocolViolation(false)
          .build();

  private final Map<String, Consumer<Channel>> sockets;
  private final OriginCheck originCheck;
  private final Assets assets = new Assets();
  private final int pagePort;
  private final String worldName;
  private final String masterUrl;
  private final long timeoutMs;
  private final int framesPerS;
  private final Handshakes handshakes;

  /** Connections that came while too many others had yet to be answered. */
  @Metric private final AtomicLong refusedConnections = new AtomicLong();

  @Metric private final AtomicLong requests = new AtomicLong();
  @Metric private final AtomicLong webSocketsOpened = new AtomicLong();

  /** Requests whose Host or Origin is not allowed. */
  @Metric final AtomicLong foreignRequests = new AtomicLong();

  /** Requests that were malformed, too large or too slow. */
  @Metric final AtomicLong badRequests = new AtomicLong();

  /**
   * @param pagePort where browsers find the page, whose scripts may open sockets here
   * @param sockets by path, what takes over a channel once it carries frames as ByteBufs. The page
   *     is served only beside {@code /login}, which it needs.
   */
  public WebServer(Settings settings, int pagePort, Map<String, Consumer<Channel>> sockets) {
    this.sockets = Map.copyOf(sockets);
    this.pagePort = pagePort;
    originCheck = new OriginCheck(settings, pagePort);
    worldName = settings.get(RoleSettings.WORLD_NAME);
    masterUrl = settings.get(WebSettings.MASTER_URL);
    timeoutMs = settings.get(RoleSettings.HANDSHAKE_TIMEOUT_MS);
    // Above the roles' own limit, so that theirs is the one that a fast player hears of.
    framesPerS = 2 * settings.get(RoleSettings.MAX_MESSAGES_PER_S);
    handshakes = new Handshakes("the web port", settings);
  }

  /** Takes a new connection, on its event loop. */
  public void accept(Channel channel) {
    Exchange exchange = new Exchange(channel);
    channel
        .pipeline()
        .addLast(
            new HttpServerCodec(MAX_LINE_BYTES, MAX_HEADER_BYTES, MAX_BODY_BYTES),
            new HttpObjectAggregator(MAX_BODY_BYTES, true) {
              @Override
              protected void handleOversizedMessage(ChannelHandlerContext context, HttpMessage m) {
                exchange.refuseBody();
              }
            },
            exchange);
  }

  private final class Exchange extends SimpleChannelInboundHandler<FullHttpRequest> {
    private final Channel channel;
    private final Future<?> deadline;
    private final Handshakes.Permit permit;
    private boolean asked;

    Exchange(Channel channel) {
      this.channel = channel;
      deadline = channel.eventLoop().schedule(this::drop, timeoutMs, TimeUnit.MILLISECONDS);
      permit = handshakes.enter(ChannelLink.peerOf(channel));
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
      if (permit.refusal() != null) {
        asked = true;
        refusedConnections.incrementAndGet();
        channel.writeAndFlush(text(SERVICE_UNAVAILABLE, permit.refusal()));
        channel.close();
      }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
      if (asked) {
        // Every answer says "Connection: close", and the codec would remember each request.
        drop();
        return;
      }
      asked = true;
      requests.incrementAndGet();
      String path = new QueryStringDecoder(request.uri()).rawPath();
      String host = request.headers().get(HttpHeaderNames.HOST, "");
      Consumer<Channel> socket = sockets.get(path);
      if (request.decoderResult().isFailure()) {
        badRequests.incrementAndGet();
        sendText(BAD_REQUEST, "This is not an HTTP request, or its headers are too long.");
      } else if (!originCheck.allowsHost(host)) {
        refuseForeign("Host", WebSettings.HOSTS.key());
      } else if (!request.method().equals(HttpMethod.GET)
          && !request.method().equals(HttpMethod.HEAD)) {
        sendText(METHOD_NOT_ALLOWED, "Only GET and HEAD are served.");
      } else if (socket == null) {
        String knownTag = request.headers().get(HttpHeaderNames.IF_NONE_MATCH);
        ForkJoinPool.commonPool().execute(() -> sendFile(path, knownTag));
      } else if (!originCheck.allowsOrigin(request.headers().get(HttpHeaderNames.ORIGIN), host)) {
        refuseForeign("Origin", WebSettings.ORIGINS.key());
      } else {
        upgrade(request, socket);
      }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
      deadline.cancel(false);
      permit.leave();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
      LOG.debug("Lost {}: {}", channel.remoteAddress(), failure.toString());
      drop();
    }

    private void refuseBody() {
      badRequests.incrementAndGet();
      sendText(REQUEST_ENTITY_TOO_LARGE, "A body has at most " + MAX_BODY_BYTES + " bytes.");
    }

    private void drop() {
      if (channel.isOpen()) {
        badRequests.incrementAndGet();
        channel.close();
      }
    }

    private void upgrade(FullHttpRequest request, Consumer<Channel> socket) {
      try {
        new WebSocketServerHandshaker13(request.uri(), null, WEB_SOCKET)
            .handshake(channel, request);
      } catch (WebSocketHandshakeException e) {
        badRequests.incrementAndGet();
        sendText(BAD_REQUEST, "This path takes WebSockets only.");
        return;
      }
      webSocketsOpened.incrementAndGet();
      if (FORWARDING_HEADERS.stream().anyMatch(request.headers()::contains)) {
        channel.attr(ChannelLink.FORWARDED).set(true);
      }
      boolean encrypted = channel.attr(ChannelLink.TRANSPORT).get() == Transport.TLS;
      channel
          .attr(ChannelLink.TRANSPORT)
          .set(encrypted ? Transport.WEBSOCKET_TLS : Transport.WEBSOCKET);
      channel
          .pipeline()
          .remove(this)
          .addLast(
              new FlushConsolidationHandler(), new WebSocketRate(framesPerS), new WebSocketBytes());
      socket.accept(channel);
    }

    private void refuseForeign(String header, String key) {
      String advice =
          "The request's " + header + " is not allowed. If it should be, add it to " + key + ".";
      // A page cannot read why its WebSocket was refused, so the log must say.
      if (Long.bitCount(foreignRequests.incrementAndGet()) == 1) {
        LOG.warn("Refused {} ({} so far). {}", channel.remoteAddress(), foreignRequests, advice);
      }
      sendText(FORBIDDEN, advice);
    }

    private void sendFile(String path, @Nullable String knownTag) {
      if (!sockets.containsKey("/login")) {
        sendText(
            NOT_FOUND,
            "This port takes only WebSockets. The page is on login's: see multiverse.webport.");
        return;
      }
      if (path.equals("/site.json")) {
        // Behind a tunnel the page's own address does not tell it which port it is talking to.
        String site =
            JSONObjectUtils.toJSONString(
                Map.of("webPort", pagePort, "world", worldName, "masterUrl", masterUrl));
        send(response(OK, "application/json", site.getBytes(UTF_8)));
        return;
      }
      Assets.Asset asset = assets.find(path);
      if (asset == null) {
        sendText(NOT_FOUND, "There is no such file.");
        return;
      }
      boolean known = asset.entityTag().equals(knownTag);
      HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, known ? NOT_MODIFIED : OK);
      describe(head, asset.contentType(), asset.bytes().length);
      head.headers().set(HttpHeaderNames.ETAG, asset.entityTag());
      channel.eventLoop().execute(() -> stream(head, asset.bytes()));
    }

    /**
     * In pieces, as the socket takes them: a copy for each client that never reads would add up.
     */
    private void stream(HttpResponse head, byte[] body) {
      if (channel.isOpen()) {
        channel.pipeline().addLast(new ChunkedWriteHandler());
        channel.write(head);
        channel
            .writeAndFlush(new HttpChunkedInput(new ChunkedStream(new ByteArrayInputStream(body))))
            .addListener(ChannelFutureListener.CLOSE);
      }
    }

    private void sendText(HttpResponseStatus status, String text) {
      send(text(status, text));
    }

    private FullHttpResponse text(HttpResponseStatus status, String text) {
      return response(status, "text/plain; charset=utf-8", (text + "\n").getBytes(UTF_8));
    }

    /** The codec leaves the body out where HTTP says so: for HEAD, and for 304. */
    private FullHttpResponse response(HttpResponseStatus status, String contentType, byte[] body) {
      FullHttpResponse response =
          new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(body));
      describe(response, contentType, body.length);
      return response;
    }

    private void describe(HttpResponse response, String contentType, int bodyBytes) {
      response
          .headers()
          .set(HttpHeaderNames.CONTENT_TYPE, contentType)
          .setInt(HttpHeaderNames.CONTENT_LENGTH, bodyBytes)
          .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_CACHE)
          .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE)
          .set(HttpHeaderNames.CONTENT_SECURITY_POLICY, assets.securityPolicy())
          .set("x-content-type-options", "nosniff");
    }

    private void send(FullHttpResponse response) {
      channel.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    }
  }
}
