package multiverse.simpleclient.transport;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.quic.Quic;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicClientCodecBuilder;
import io.netty.handler.codec.quic.QuicSslContext;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.handler.codec.quic.QuicStreamType;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import io.netty.util.concurrent.Future;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.util.concurrent.CompletableFuture;
import multiverse.net.QuicBytes;
import multiverse.net.Sockets;
import multiverse.protocol.Ticket;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** Frames over QUIC. Each connection has a UDP socket of its own, as a game's client would. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class QuicTransport implements Transport {
  /** What the server may send ahead of the client's reading. */
  private static final int WINDOW_BYTES = 1024 * 1024;

  /** Every packet from the server carries one, and a socket has only one connection. */
  private static final int CONNECTION_ID_BYTES = 4;

  private static final String NO_LISTENER =
      "nothing takes QUIC on this UDP port (see the server's multiverse.quic)";

  private final @Nullable ClientTls tls;
  private final QuicSslContext context;

  /** Without {@code tls} any certificate will do, which is as safe as plain TCP. */
  public QuicTransport(@Nullable ClientTls tls) {
    Validate.isTrue(
        Quic.isAvailable(), "QUIC needs Linux on x86-64: %s", Quic.unavailabilityCause());
    this.tls = tls;
    context =
        tls != null
            ? tls.newQuicContext()
            : QuicSslContextBuilder.forClient()
                .trustManager(InsecureTrustManagerFactory.INSTANCE)
                .endpointIdentificationAlgorithm(null)
                .applicationProtocols(QuicBytes.PROTOCOL)
                .build();
  }

  @Override
  public CompletableFuture<Channel> connect(
      EventLoop loop, InetSocketAddress address, Service service, ChannelHandler frames) {
    Attempt attempt = new Attempt(address, frames);
    loop.execute(() -> attempt.start(loop));
    return attempt.opened;
  }

  @Override
  public boolean verifiesServer() {
    return tls != null;
  }

  @Override
  public int defaultLoginPort() {
    return 5040;
  }

  /** A proxy without QUIC is tried at its TCP port's number, so that the error names an address. */
  @Override
  public int proxyPort(Ticket ticket) {
    return ticket.getProxyQuicPort() == 0 ? ticket.getProxyPort() : ticket.getProxyQuicPort();
  }

  private ChannelHandler newCodec(InetSocketAddress server) {
    return new QuicClientCodecBuilder()
        .sslEngineProvider(
            connection ->
                tls == null
                    ? context.newEngine(connection.alloc())
                    : context.newEngine(connection.alloc(), tls.nameOf(server), server.getPort()))
        .localConnectionIdLength(CONNECTION_ID_BYTES)
        .initialMaxData(WINDOW_BYTES)
        .initialMaxStreamDataBidirectionalLocal(WINDOW_BYTES)
        .datagram(QuicBytes.MAX_WAITING_DATAGRAMS, QuicBytes.MAX_WAITING_DATAGRAMS)
        .build();
  }

  /** Opens a socket, a connection on it and a stream on that, and hears the socket's errors. */
  private final class Attempt extends ChannelInboundHandlerAdapter {
    final CompletableFuture<Channel> opened = new CompletableFuture<>();

    private final InetSocketAddress server;
    private final ChannelHandler frames;

    Attempt(InetSocketAddress server, ChannelHandler frames) {
      this.server = server;
      this.frames = frames;
    }

    void start(EventLoop loop) {
      // Only a connected socket is told that nobody listens.
      ChannelFuture connecting =
          new Bootstrap()
              .group(loop)
              .channel(Sockets.datagramChannel())
              .option(ChannelOption.ALLOCATOR, Sockets.ALLOCATOR)
              .handler(this)
              .connect(server);
      Channel socket = connecting.channel();
      then(connecting, socket, () -> shakeHands(socket));
    }

    private void shakeHands(Channel socket) {
      socket.pipeline().addFirst(newCodec(server));
      Future<QuicChannel> connecting =
          QuicChannel.newBootstrap(socket)
              .option(ChannelOption.ALLOCATOR, Sockets.ALLOCATOR)
              .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, HANDSHAKE_TIMEOUT_MS)
              .streamOption(ChannelOption.ALLOCATOR, Sockets.ALLOCATOR)
              .handler(
                  new ChannelInitializer<QuicChannel>() {
                    @Override
                    protected void initChannel(QuicChannel connection) {
                      connection
                          .pipeline()
                          .addLast(new QuicBytes(connection, server), new DuringHandshake());
                      connection.closeFuture().addListener(closed -> closeLater(socket));
                    }
                  })
              .remoteAddress(socket.remoteAddress())
              .connect();
      then(connecting, socket, () -> openStream(socket, connecting.getNow()));
    }

    private void openStream(Channel socket, QuicChannel connection) {
      Future<QuicStreamChannel> opening =
          connection.createStream(QuicStreamType.BIDIRECTIONAL, null);
      then(
          opening,
          socket,
          () -> {
            opening.getNow().config().setAllocator(Sockets.ALLOCATOR);
            connection.pipeline().get(QuicBytes.class).carryOn(opening.getNow());
            connection.pipeline().replace(DuringHandshake.class, "frames", frames);
            opened.complete(connection);
          });
    }

    private void then(Future<?> step, Channel socket, Runnable next) {
      step.addListener(
          done -> {
            if (done.isSuccess()) {
              next.run();
            } else {
              opened.completeExceptionally(
                  tls == null ? done.cause() : tls.explain(done.cause(), server));
              closeLater(socket);
            }
          });
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext socket, Throwable cause) {
      opened.completeExceptionally(
          cause instanceof PortUnreachableException ? new ConnectException(NO_LISTENER) : cause);
      closeLater(socket.channel());
    }

    /** Not while the codec is at work, whose memory goes with the socket. */
    private void closeLater(Channel socket) {
      socket.eventLoop().execute(socket::close);
    }
  }
}
