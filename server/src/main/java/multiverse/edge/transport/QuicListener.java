package multiverse.edge.transport;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import multiverse.net.QuicBytes;
import multiverse.net.Sockets;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.Settings;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/**
 * A UDP port. QUIC's library is loaded when the first packet comes, so a world without such clients
 * pays nothing for it.
 */
public final class QuicListener extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LogManager.getLogger(QuicListener.class);

  /** All clients share the socket. Linux gives no more than net.core.rmem_max and wmem_max. */
  private static final int SOCKET_BUFFER_BYTES = 4 * 1024 * 1024;

  /** Kept while the library loads. The senders of any others try again after a second. */
  private static final int MAX_EARLY_PACKETS = 256;

  private final Encryption encryption;
  private final int maxHandshakes;
  private final Consumer<Channel> onAccept;
  private final List<Object> early = new ArrayList<>();
  private boolean asked;

  private QuicListener(Encryption encryption, int maxHandshakes, Consumer<Channel> onAccept) {
    this.encryption = encryption;
    this.maxHandshakes = maxHandshakes;
    this.onAccept = onAccept;
  }

  /**
   * Binds the address, and returns its port. Blocks, so call it off the loops.
   *
   * @param onAccept called on the loop with each connection, before its handshake
   */
  public static int listen(
      EventLoop loop,
      InetSocketAddress address,
      Settings settings,
      Encryption encryption,
      Consumer<Channel> onAccept)
      throws IOException {
    ChannelFuture bound =
        new Bootstrap()
            .group(loop)
            .channel(Sockets.datagramChannel())
            .option(ChannelOption.ALLOCATOR, Sockets.ALLOCATOR)
            .option(ChannelOption.RECVBUF_ALLOCATOR, QuicBytes.newPacketReader())
            .option(ChannelOption.SO_RCVBUF, SOCKET_BUFFER_BYTES)
            .option(ChannelOption.SO_SNDBUF, SOCKET_BUFFER_BYTES)
            .handler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel socket) {
                    int maxHandshakes = settings.get(RoleSettings.MAX_HANDSHAKES);
                    socket
                        .pipeline()
                        .addLast(
                            new ShortInitialGuard(encryption.failedHandshakesByCause),
                            new QuicListener(encryption, maxHandshakes, onAccept));
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(
          "cannot listen on UDP %s:%d: %s (%s=false does without)"
              .formatted(
                  address.getHostString(),
                  address.getPort(),
                  bound.cause().getMessage(),
                  TransportSettings.QUIC.key()),
          bound.cause());
    }
    return ((InetSocketAddress) bound.channel().localAddress()).getPort();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public void channelRead(ChannelHandlerContext context, Object packet) {
    if (early.size() < MAX_EARLY_PACKETS) {
      early.add(packet);
    } else {
      ReferenceCountUtil.release(packet);
    }
    if (!asked) {
      asked = true;
      CompletableFuture.supplyAsync(
              () -> new QuicGate(encryption, maxHandshakes, onAccept).newCodec(),
              encryption.workers())
          .whenCompleteAsync(
              (codec, failure) -> begin(context, codec, failure), context.executor());
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void begin(
      ChannelHandlerContext context, @Nullable ChannelHandler codec, @Nullable Throwable failure) {
    if (codec == null) {
      LOG.error("Closing UDP {}: cannot load QUIC", context.channel().localAddress(), failure);
      early.forEach(ReferenceCountUtil::release);
      context.close();
      return;
    }
    context.pipeline().replace(this, "quic", codec);
    early.forEach(context.pipeline()::fireChannelRead);
    early.clear();
    context.pipeline().fireChannelReadComplete();
  }
}
