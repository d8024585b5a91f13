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
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.handler.codec.quic.QuicStreamType;
import io.netty.util.concurrent.Future;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import multiverse.net.QuicBytes;
import multiverse.net.Sockets;
import org.jspecify.annotations.Nullable;

/**
 * A UDP socket with several QUIC connections to one server, owned by one loop. They share it
 * because each socket needs a codec, and a codec is slow to make and large.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class QuicSocket extends ChannelInboundHandlerAdapter {
  /** Few enough that a packet for each fits in the smallest usual receive buffer. */
  private static final int MAX_CONNECTIONS = 64;

  private static final int RECEIVE_BUFFER_BYTES = 1024 * 1024;
  private static final long IDLE_LIFE_S = 10;
  private static final String NO_LISTENER =
      "nothing takes QUIC on this UDP port (see the server's multiverse.quic)";

  private final InetSocketAddress server;
  private final ChannelFuture ready;
  private final Channel socket;
  private final List<CompletableFuture<Channel>> connections = new ArrayList<>();
  private @Nullable Future<?> idleEnd;
  private boolean closing;

  QuicSocket(EventLoop loop, InetSocketAddress server, Supplier<ChannelHandler> codec) {
    this.server = server;
    // Only a connected socket is told that nobody listens.
    ready =
        new Bootstrap()
            .group(loop)
            .channel(Sockets.datagramChannel())
            .option(ChannelOption.ALLOCATOR, Sockets.ALLOCATOR)
            .option(ChannelOption.RECVBUF_ALLOCATOR, QuicBytes.newPacketReader())
            .option(ChannelOption.SO_RCVBUF, RECEIVE_BUFFER_BYTES)
            .handler(this)
            .connect(server);
    socket = ready.channel();
    ready.addListener(
        done -> {
          if (done.isSuccess()) {
            socket.pipeline().addFirst(codec.get());
          } else {
            closing = true;
          }
        });
  }

  boolean hasRoom() {
    return !closing && socket.isOpen() && connections.size() < MAX_CONNECTIONS;
  }

  void whenClosed(Runnable action) {
    socket.closeFuture().addListener(closed -> action.run());
  }

  /** Opens a connection and its stream. */
  CompletableFuture<Channel> connect(ChannelHandler frames) {
    CompletableFuture<Channel> opened = new CompletableFuture<>();
    connections.add(opened);
    if (idleEnd != null) {
      idleEnd.cancel(false);
    }
    then(ready, opened, () -> shakeHands(frames, opened));
    return opened;
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    closing = true;
    Throwable told =
        cause instanceof PortUnreachableException ? new ConnectException(NO_LISTENER) : cause;
    List.copyOf(connections).forEach(opened -> opened.completeExceptionally(told));
    // Not while the codec is at work, whose memory goes with the socket.
    context.executor().execute(socket::close);
  }

  private void shakeHands(ChannelHandler frames, CompletableFuture<Channel> opened) {
    Future<QuicChannel> connecting =
        QuicChannel.newBootstrap(socket)
            .option(ChannelOption.ALLOCATOR, Sockets.ALLOCATOR)
            .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, Transport.HANDSHAKE_TIMEOUT_MS)
            .streamOption(ChannelOption.ALLOCATOR, Sockets.ALLOCATOR)
            .handler(
                new ChannelInitializer<QuicChannel>() {
                  @Override
                  protected void initChannel(QuicChannel connection) {
                    connection
                        .pipeline()
                        .addLast(new QuicBytes(connection, server), new DuringHandshake());
                    connection.closeFuture().addListener(closed -> forget(opened));
                  }
                })
            .remoteAddress(socket.remoteAddress())
            .connect();
    then(connecting, opened, () -> openStream(connecting.getNow(), frames, opened));
  }

  private void openStream(
      QuicChannel connection, ChannelHandler frames, CompletableFuture<Channel> opened) {
    Future<QuicStreamChannel> opening = connection.createStream(QuicStreamType.BIDIRECTIONAL, null);
    opened.whenComplete(
        (unused, failure) -> {
          if (failure != null) {
            connection.close();
          }
        });
    then(
        opening,
        opened,
        () -> {
          opening.getNow().config().setAllocator(Sockets.ALLOCATOR);
          connection.pipeline().get(QuicBytes.class).carryOn(opening.getNow());
          connection.pipeline().replace(DuringHandshake.class, "frames", frames);
          opened.complete(connection);
        });
  }

  private void then(Future<?> step, CompletableFuture<Channel> opened, Runnable next) {
    step.addListener(
        done -> {
          if (done.isSuccess()) {
            next.run();
          } else {
            opened.completeExceptionally(done.cause());
            forget(opened);
          }
        });
  }

  @SuppressWarnings("CollectionUndefinedEquality") // Identity is what is meant.
  private void forget(CompletableFuture<Channel> opened) {
    if (connections.remove(opened) && connections.isEmpty() && socket.isOpen()) {
      idleEnd = socket.eventLoop().schedule(() -> socket.close(), IDLE_LIFE_S, TimeUnit.SECONDS);
    }
  }
}
