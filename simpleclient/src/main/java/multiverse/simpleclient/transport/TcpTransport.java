package multiverse.simpleclient.transport;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import multiverse.net.ReceiveBuffers;
import multiverse.net.Sockets;
import multiverse.protocol.Ticket;
import org.jspecify.annotations.Nullable;

/** Frames on a socket, plain or with TLS. Transports that run over TCP can connect through it. */
public class TcpTransport implements Transport {
  /** Netty would fit the size to the last reads, and a longer flush would then take two. */
  private static final ReceiveBuffers RECEIVE_BUFFERS = new ReceiveBuffers(32 * 1024);

  private final @Nullable ClientTls tls;

  public TcpTransport() {
    this(null);
  }

  public TcpTransport(@Nullable ClientTls tls) {
    this.tls = tls;
  }

  @Override
  public CompletableFuture<Channel> connect(
      EventLoop loop, InetSocketAddress address, Service service, ChannelHandler frames) {
    ChannelFuture connecting =
        new Bootstrap()
            .group(loop)
            .channel(Sockets.clientChannel())
            .option(ChannelOption.ALLOCATOR, Sockets.ALLOCATOR)
            .option(ChannelOption.RECVBUF_ALLOCATOR, RECEIVE_BUFFERS)
            .option(ChannelOption.TCP_NODELAY, true)
            .handler(tls == null ? frames : new DuringHandshake())
            .connect(address);
    CompletableFuture<Channel> connected = new CompletableFuture<>();
    connecting.addListener(
        done ->
            loop.execute(
                () -> {
                  if (!done.isSuccess()) {
                    connected.completeExceptionally(done.cause());
                  } else if (tls == null) {
                    connected.complete(connecting.channel());
                  } else {
                    secure(tls, connecting.channel(), address, frames, connected);
                  }
                }));
    return connected;
  }

  private static void secure(
      ClientTls tls,
      Channel channel,
      InetSocketAddress server,
      ChannelHandler frames,
      CompletableFuture<Channel> connected) {
    if (!channel.isActive()) {
      connected.completeExceptionally(new IOException("the connection was closed"));
      return;
    }
    SslHandler handler = tls.newHandler(channel.alloc(), server);
    handler
        .handshakeFuture()
        .addListener(
            done -> {
              if (done.isSuccess()) {
                channel.pipeline().replace(DuringHandshake.class, "frames", frames);
                connected.complete(channel);
              } else {
                connected.completeExceptionally(tls.explain(done.cause(), server));
              }
            });
    channel.pipeline().addFirst(handler);
  }

  @Override
  public boolean verifiesServer() {
    return tls != null;
  }

  @Override
  public int defaultLoginPort() {
    return 5040;
  }

  @Override
  public int proxyPort(Ticket ticket) {
    return ticket.getProxyPort();
  }
}
