package multiverse.simpleclient.transport;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshaker;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakerFactory;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketVersion;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import multiverse.net.WebSocketBytes;
import multiverse.protocol.Ticket;
import multiverse.protocol.WorldAccess;
import multiverse.wire.Frames;
import org.jspecify.annotations.Nullable;

/** Frames over WebSocket, to the web ports, as a browser sends them. */
public final class WebSocketTransport implements Transport {
  private static final int MAX_ANSWER_BYTES = 8192;
  private static final int MAX_MESSAGE_BYTES = 2 * Frames.MAX_SERVER_FRAME_BYTES;

  private final Transport tcp;

  public WebSocketTransport() {
    this(null);
  }

  public WebSocketTransport(@Nullable ClientTls tls) {
    tcp = new TcpTransport(tls);
  }

  @Override
  public CompletableFuture<Channel> connect(
      EventLoop loop, InetSocketAddress address, Service service, ChannelHandler frames) {
    String path =
        switch (service) {
          case MASTER -> "/master";
          case LOGIN -> "/login";
          case PROXY -> "/play";
        };
    Upgrade upgrade = new Upgrade(address, path, frames);
    ChannelHandler http =
        new ChannelInitializer<>() {
          @Override
          protected void initChannel(Channel channel) {
            channel
                .pipeline()
                .addLast(
                    new HttpClientCodec(), new HttpObjectAggregator(MAX_ANSWER_BYTES), upgrade);
          }
        };
    return tcp.connect(loop, address, service, http).thenCompose(upgrade::start);
  }

  @Override
  public boolean verifiesServer() {
    return tcp.verifiesServer();
  }

  @Override
  public int defaultLoginPort() {
    return 5080;
  }

  @Override
  public int loginPort(WorldAccess.Login login) {
    return login.getWebPort();
  }

  @Override
  public int proxyPort(Ticket ticket) {
    return ticket.getProxyWebPort();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
  private static final class Upgrade extends SimpleChannelInboundHandler<FullHttpResponse> {
    private final CompletableFuture<Channel> opened = new CompletableFuture<>();
    private final WebSocketClientHandshaker handshaker;
    private final ChannelHandler frames;

    Upgrade(InetSocketAddress address, String path, ChannelHandler frames) {
      this.frames = frames;
      URI uri =
          URI.create(
              "ws://"
                  + NetUtil.toSocketAddressString(address.getHostString(), address.getPort())
                  + path);
      handshaker =
          WebSocketClientHandshakerFactory.newHandshaker(
              uri,
              WebSocketVersion.V13,
              null,
              false,
              null,
              MAX_MESSAGE_BYTES,
              /* performMasking= */ true,
              /* allowMaskMismatch= */ false,
              /* forceCloseTimeoutMillis= */ -1,
              /* absoluteUpgradeUrl= */ false,
              /* generateOriginHeader= */ false);
    }

    CompletableFuture<Channel> start(Channel channel) {
      Future<?> deadline =
          channel
              .eventLoop()
              .schedule(() -> fail("no answer"), HANDSHAKE_TIMEOUT_MS, TimeUnit.MILLISECONDS);
      channel
          .closeFuture()
          .addListener(closed -> fail("the connection was closed; is this a web port?"));
      handshaker.handshake(channel);
      return opened.whenComplete(
          (unused, failure) -> {
            deadline.cancel(false);
            if (failure != null) {
              channel.close();
            }
          });
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpResponse answer) {
      if (answer.decoderResult().isFailure()) {
        refuse("the answer is not HTTP; is this a web port?");
      } else if (!answer.status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS)) {
        refuse(answer.status() + ": " + answer.content().toString(StandardCharsets.UTF_8).strip());
      } else {
        handshaker.finishHandshake(context.channel(), answer);
        context.pipeline().remove(this).addLast(new WebSocketBytes(), frames);
        // Netty takes its HTTP codec out in a task of its own, which must run before the first
        // write.
        context.executor().execute(() -> opened.complete(context.channel()));
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      fail(String.valueOf(cause.getMessage()));
    }

    /** Not an IOException, because bots would try again. */
    private void refuse(String cause) {
      opened.completeExceptionally(
          new WebSocketHandshakeException("the WebSocket was refused: " + cause));
    }

    private void fail(String cause) {
      opened.completeExceptionally(new IOException("cannot open a WebSocket: " + cause));
    }
  }
}
