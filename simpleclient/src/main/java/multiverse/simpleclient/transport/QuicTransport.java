package multiverse.simpleclient.transport;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.quic.Quic;
import io.netty.handler.codec.quic.QuicClientCodecBuilder;
import io.netty.handler.codec.quic.QuicSslContext;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import multiverse.net.QuicBytes;
import multiverse.protocol.Ticket;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** Frames over QUIC. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class QuicTransport implements Transport {
  /** What the server may send ahead of the client's reading. */
  private static final int WINDOW_BYTES = 1024 * 1024;

  /** Every packet from the server carries one, to tell a socket's few connections apart. */
  private static final int CONNECTION_ID_BYTES = 5;

  private record Route(EventLoop loop, String host, int port) {}

  private final Map<Route, QuicSocket> sockets = new ConcurrentHashMap<>();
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
    CompletableFuture<Channel> connected = new CompletableFuture<>();
    loop.execute(
        () ->
            socketWithRoom(loop, address)
                .connect(frames)
                .whenComplete(
                    (connection, failure) -> {
                      if (failure == null) {
                        connected.complete(connection);
                      } else {
                        connected.completeExceptionally(
                            tls == null ? failure : tls.explain(failure, address));
                      }
                    }));
    return connected;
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

  private QuicSocket socketWithRoom(EventLoop loop, InetSocketAddress server) {
    Route route = new Route(loop, server.getHostString(), server.getPort());
    QuicSocket current = sockets.get(route);
    if (current != null && current.hasRoom()) {
      return current;
    }
    QuicSocket fresh = new QuicSocket(loop, server, () -> newCodec(server));
    sockets.put(route, fresh);
    fresh.whenClosed(() -> sockets.remove(route, fresh));
    return fresh;
  }
}
