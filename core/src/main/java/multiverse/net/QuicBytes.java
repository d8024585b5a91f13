package multiverse.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.ChannelInputShutdownReadComplete;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicConnectionCloseEvent;
import io.netty.handler.codec.quic.QuicDatagramExtensionEvent;
import io.netty.handler.codec.quic.QuicStreamChannel;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import multiverse.wire.Datagram;
import org.jspecify.annotations.Nullable;

/**
 * Makes a QUIC connection look like a TCP one to the handlers behind it, from its first packet.
 * ByteBufs travel on the one stream that the client opens, and {@link Datagram}s beside it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
public final class QuicBytes extends ChannelDuplexHandler {
  /** The name by which both sides ask for this protocol in the handshake (ALPN). */
  public static final String PROTOCOL = "multiverse";

  /** Datagrams that may wait, in each direction. More are dropped. */
  public static final int MAX_WAITING_DATAGRAMS = 128;

  /** No kernel resends after a close, so the last frames get this long to arrive. */
  private static final long LINGER_MS = 2000;

  private static final int RECEIVE_BUFFER_BYTES = 2048;
  private static final int MAX_PACKETS_PER_READ = 4096;

  private final QuicChannel connection;
  private final InetSocketAddress peer;
  private final List<ByteBuf> beforeStream = new ArrayList<>(0);
  private final AtomicLong backlogBytes = new AtomicLong();
  private @Nullable QuicStreamChannel stream;
  private int maxDatagramBytes;
  private boolean closing;

  public QuicBytes(QuicChannel connection, InetSocketAddress peer) {
    this.connection = connection;
    this.peer = peer;
  }

  /**
   * How to read a UDP socket. Each packet sent brings an acknowledgement, so a busy loop that took
   * only Netty's usual 16 between its tasks would fall ever further behind.
   */
  public static RecvByteBufAllocator newPacketReader() {
    return new FixedRecvByteBufAllocator(RECEIVE_BUFFER_BYTES)
        .maxMessagesPerRead(MAX_PACKETS_PER_READ);
  }

  /** Where the connection began. The channel's own address is only a connection id. */
  public InetSocketAddress peer() {
    return peer;
  }

  /** Bytes that flow control or congestion control has not let out yet. For any thread. */
  public long backlogBytes() {
    return backlogBytes.get();
  }

  /** Takes the connection's stream. A server's handler is given it by Netty. */
  public void carryOn(QuicStreamChannel opened) {
    stream = opened;
    opened.pipeline().addLast(new StreamReader(connection.pipeline().context(this)));
    // A stream is registered only after it has been announced.
    connection
        .eventLoop()
        .execute(
            () -> {
              beforeStream.forEach(bytes -> writeToStream(opened, bytes));
              beforeStream.clear();
              if (closing) {
                opened.shutdownOutput();
              }
            });
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    connection
        .closeFuture()
        .addListener(
            closed -> {
              beforeStream.forEach(ByteBuf::release);
              beforeStream.clear();
            });
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (message instanceof QuicStreamChannel opened) {
      carryOn(opened);
      context.fireChannelRead(opened);
    } else {
      context.fireChannelRead(new Datagram((ByteBuf) message));
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof QuicDatagramExtensionEvent datagrams) {
      maxDatagramBytes = datagrams.maxLength();
    } else if (event instanceof QuicConnectionCloseEvent && stream != null) {
      closeNow(context);
    }
    context.fireUserEventTriggered(event);
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    ByteBuf bytes = message instanceof Datagram datagram ? datagram.content() : (ByteBuf) message;
    if (closing || !connection.isOpen()) {
      bytes.release();
    } else if (message instanceof Datagram && bytes.readableBytes() <= maxDatagramBytes) {
      context.writeAndFlush(bytes);
    } else {
      backlogBytes.addAndGet(bytes.readableBytes());
      if (stream == null || !beforeStream.isEmpty()) {
        beforeStream.add(bytes);
      } else {
        writeToStream(stream, bytes);
      }
    }
    promise.trySuccess();
  }

  /** Each write has been flushed already. */
  @Override
  public void flush(ChannelHandlerContext context) {}

  /** Ends the stream, upon which the peer closes the connection. */
  @Override
  public void close(ChannelHandlerContext context, ChannelPromise promise) {
    connection.closeFuture().addListener(closed -> promise.trySuccess());
    if (closing || !connection.isOpen()) {
      return;
    }
    closing = true;
    if (stream != null && beforeStream.isEmpty()) {
      stream.shutdownOutput();
    }
    Future<?> linger =
        context.executor().schedule(() -> closeNow(context), LINGER_MS, TimeUnit.MILLISECONDS);
    connection.closeFuture().addListener(closed -> linger.cancel(false));
  }

  private void writeToStream(Channel to, ByteBuf bytes) {
    int size = bytes.readableBytes();
    to.writeAndFlush(bytes).addListener(taken -> backlogBytes.addAndGet(-size));
  }

  /** In a task of its own, since the codec may be in the middle of this connection's packet. */
  private static void closeNow(ChannelHandlerContext context) {
    context.executor().execute(context::close);
  }

  private static final class StreamReader extends ChannelInboundHandlerAdapter {
    private final ChannelHandlerContext connection;

    StreamReader(ChannelHandlerContext connection) {
      this.connection = connection;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      connection.fireChannelRead(bytes);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (event instanceof ChannelInputShutdownEvent
          || event instanceof ChannelInputShutdownReadComplete) {
        closeNow(connection);
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      closeNow(connection);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      closeNow(connection);
    }
  }
}
