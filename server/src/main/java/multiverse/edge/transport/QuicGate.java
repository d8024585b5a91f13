package multiverse.edge.transport;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicServerCodecBuilder;
import io.netty.handler.codec.quic.QuicStreamChannel;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import multiverse.edge.link.Transport;
import multiverse.net.QuicBytes;
import multiverse.net.Sockets;
import multiverse.wire.Frames;

/** Sets up the QUIC connections of one port, on its loop. */
final class QuicGate extends ChannelInitializer<QuicChannel> {
  /** What a client may send ahead of the server's reading. */
  private static final int WINDOW_BYTES = 4 * Frames.MAX_CLIENT_FRAME_BYTES;

  /** Every packet from a client carries one; Netty's own choice is 20. */
  private static final int CONNECTION_ID_BYTES = 8;

  /**
   * The role refuses handshakes over its limit, but the reason can be told only when the handshake
   * is done. Beyond this many more, packets are dropped unanswered.
   */
  private static final int MAX_BEING_REFUSED = 256;

  private final Encryption encryption;
  private final int maxHandshakes;
  private final Consumer<Channel> onAccept;
  private int handshakes;

  QuicGate(Encryption encryption, int maxHandshakes, Consumer<Channel> onAccept) {
    this.encryption = encryption;
    this.maxHandshakes = maxHandshakes;
    this.onAccept = onAccept;
  }

  /** It has no idle timeout, since the roles time out every connection themselves. */
  ChannelHandler newCodec() {
    encryption.prepareQuic();
    return new QuicServerCodecBuilder()
        .sslEngineProvider(connection -> encryption.quic().newEngine(connection.alloc()))
        .tokenHandler(
            new RetryTokens(
                () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()),
                () -> handshakes < maxHandshakes + MAX_BEING_REFUSED,
                encryption.failedHandshakesByCause))
        .localConnectionIdLength(CONNECTION_ID_BYTES)
        .initialMaxStreamsBidirectional(1)
        .initialMaxData(WINDOW_BYTES)
        .initialMaxStreamDataBidirectionalRemote(WINDOW_BYTES)
        .datagram(QuicBytes.MAX_WAITING_DATAGRAMS, QuicBytes.MAX_WAITING_DATAGRAMS)
        .option(ChannelOption.ALLOCATOR, Sockets.ALLOCATOR)
        .streamOption(ChannelOption.ALLOCATOR, Sockets.ALLOCATOR)
        .handler(this)
        .streamHandler(
            new ChannelInitializer<QuicStreamChannel>() {
              @Override
              protected void initChannel(QuicStreamChannel takenByQuicBytes) {}
            })
        .build();
  }

  @Override
  protected void initChannel(QuicChannel connection) {
    InetSocketAddress peer =
        (InetSocketAddress) Objects.requireNonNull(connection.remoteSocketAddress());
    connection.pipeline().addLast(new Handshake(), new QuicBytes(connection, peer));
    connection.attr(ChannelLink.TRANSPORT).set(Transport.QUIC);
    connection.attr(ChannelLink.CERTIFIED).set(encryption.hasCertificate());
    onAccept.accept(connection);
  }

  /** Counts a connection until its stream opens, or it ends. */
  private final class Handshake extends ChannelInboundHandlerAdapter {
    private boolean succeeded;

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
      handshakes++;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      context.fireChannelRead(message);
      if (message instanceof QuicStreamChannel) {
        succeeded = true;
        context.pipeline().remove(this);
      }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
      handshakes--;
      if (succeeded) {
        encryption.handshakesByTransport.add("quic");
      } else {
        encryption.failedHandshakesByCause.add("quic_unfinished");
      }
    }
  }
}
