package multiverse.edge.transport;

import com.google.common.net.InetAddresses;
import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelOutboundHandler;
import io.netty.channel.unix.Socket;
import io.netty.channel.unix.UnixChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.quic.QuicException;
import io.netty.util.AttributeKey;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import multiverse.edge.link.Link;
import multiverse.edge.link.LinkAcceptor;
import multiverse.edge.link.LinkHandler;
import multiverse.edge.link.Transport;
import multiverse.net.QuicBytes;
import multiverse.net.Sockets;
import multiverse.platform.heap.OutOfMemory;
import multiverse.platform.role.Loop;
import multiverse.wire.Datagram;
import multiverse.wire.FrameDecoder;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import multiverse.wire.WireException;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** Joins a channel that carries frames as ByteBufs to the role that accepts it. */
@SuppressWarnings("FutureReturnValueIgnored") // Failures of writes arrive at exceptionCaught.
public final class ChannelLink implements Link {
  private static final Logger LOG = LogManager.getLogger(ChannelLink.class);

  /** Set by whatever adapts a channel, before {@link #attach}. Unset means plain TCP. */
  public static final AttributeKey<Transport> TRANSPORT = AttributeKey.valueOf("transport");

  /** Set on a channel that a reverse proxy has opened for someone else. */
  public static final AttributeKey<Boolean> FORWARDED = AttributeKey.valueOf("forwarded");

  /** Set on a channel that is encrypted under a certificate which clients can verify. */
  static final AttributeKey<Boolean> CERTIFIED = AttributeKey.valueOf("certified");

  /** How many of a client's messages may wait for a role that runs on another thread. */
  static final int MAX_WAITING_MESSAGES = 1000;

  /** Past this many frames in one read, answers share writes: one each would let a flood stall. */
  private static final int BURST_FRAMES = 8;

  private static final int MAX_GATHERED_BYTES = 32 * 1024;

  private final Channel channel;
  private final Loop loop;
  private final boolean sharesLoop;
  private final InetAddress peer;
  private final Transport transport;
  private final AtomicInteger waitingMessages = new AtomicInteger();

  /** Set if nothing stands between frames and the socket, and this thread alone can close it. */
  private final @Nullable Socket bareSocket;

  private final @Nullable QuicBytes quic;

  // These belong to the role's loop.
  private boolean channelMayHoldBytes;
  private @Nullable LinkHandler handler;
  private boolean deaf;
  private int framesInRead;
  private @Nullable ByteBuf gathered;

  private ChannelLink(Channel channel, Loop loop) {
    this.channel = channel;
    this.loop = loop;
    sharesLoop = loop instanceof NettyLoop netty && netty.eventLoop().equals(channel.eventLoop());
    bareSocket =
        sharesLoop
                && channel instanceof UnixChannel unix
                && unix.fd() instanceof Socket socket
                && channel.pipeline().get(ChannelOutboundHandler.class) == null
            ? socket
            : null;
    quic = channel.pipeline().get(QuicBytes.class);
    peer = quic == null ? peerOf(channel) : quic.peer().getAddress();
    transport = Objects.requireNonNullElse(channel.attr(TRANSPORT).get(), Transport.TCP);
  }

  /** 0.0.0.0 for a channel that is closed already, or has no IP address. */
  public static InetAddress peerOf(Channel channel) {
    return channel.remoteAddress() instanceof InetSocketAddress remote
        ? remote.getAddress()
        : InetAddresses.fromInteger(0);
  }

  /** Adds to the end of the channel's pipeline. Call it on the channel's event loop. */
  public static void attach(Channel channel, LinkAcceptor acceptor) {
    ChannelLink link = new ChannelLink(channel, acceptor.loop());
    channel
        .pipeline()
        .addLast(new FrameDecoder(Frames.MAX_CLIENT_FRAME_BYTES, link::onFrame), link.new Tail());
    link.onRoleLoop(() -> link.handler = acceptor.accept(link));
    // Always queued, so that the role never hears of the close in the middle of its own call.
    channel.closeFuture().addListener(closed -> link.loop.execute(link::onClosed));
  }

  @Override
  public ByteBuf newBuffer(int capacityBytes) {
    return Sockets.ALLOCATOR.ioBuffer(capacityBytes);
  }

  @Override
  public void send(ByteBuf frames) {
    loop.assertCurrent();
    if (framesInRead <= BURST_FRAMES && gathered == null) {
      write(frames);
      return;
    }
    if (gathered == null) {
      gathered = newBuffer(MAX_GATHERED_BYTES);
      loop.execute(this::writeGathered);
    }
    gathered.writeBytes(frames);
    frames.release();
    if (gathered.readableBytes() >= MAX_GATHERED_BYTES) {
      writeGathered();
    }
  }

  private void writeGathered() {
    ByteBuf frames = gathered;
    gathered = null;
    if (frames != null) {
      write(frames);
    }
  }

  private void write(ByteBuf frames) {
    if (bareSocket != null && bareSocket.isOpen() && backlogBytes() == 0) {
      writeWhatFits(bareSocket, frames);
    }
    if (frames.isReadable() && channel.isOpen()) {
      channelMayHoldBytes = true;
      channel.writeAndFlush(frames, channel.voidPromise());
    } else {
      frames.release();
    }
  }

  @Override
  public void sendUnreliably(ByteBuf frame) {
    if (quic == null) {
      send(frame);
    } else {
      channel.writeAndFlush(new Datagram(frame), channel.voidPromise());
    }
  }

  @Override
  public long backlogBytes() {
    if (!channelMayHoldBytes) {
      return 0;
    }
    if (quic != null) {
      return quic.backlogBytes();
    }
    ChannelOutboundBuffer unsent = channel.unsafe().outboundBuffer();
    long bytes = unsent == null ? 0 : unsent.totalPendingWriteBytes();
    // From another thread, a write may still be on its way to the channel.
    channelMayHoldBytes = bytes > 0 || !sharesLoop;
    return bytes;
  }

  /** What the socket has already taken, such as a Goodbye, is still delivered by the kernel. */
  @Override
  public void close() {
    loop.assertCurrent();
    deaf = true;
    writeGathered();
    channel.close();
  }

  @Override
  public boolean isLoopback() {
    return peer.isLoopbackAddress();
  }

  @Override
  public boolean isForwarded() {
    return channel.hasAttr(FORWARDED);
  }

  @Override
  public boolean isConfidential() {
    return isLoopback() || Boolean.TRUE.equals(channel.attr(CERTIFIED).get());
  }

  @Override
  public InetAddress peer() {
    return peer;
  }

  @Override
  public Transport transport() {
    return transport;
  }

  /** With thousands of clients each pipeline is out of the CPU's cache, and costly to pass. */
  private static void writeWhatFits(Socket socket, ByteBuf frames) {
    ByteBuffer bytes = frames.internalNioBuffer(frames.readerIndex(), frames.readableBytes());
    try {
      frames.skipBytes(socket.send(bytes, bytes.position(), bytes.limit()));
    } catch (IOException e) {
      LOG.trace("Left for the channel to find out and close: {}", e.toString());
    }
  }

  private void onFrame(int typeNumber, ByteBuf payload, int frameBytes) {
    MessageType type = MessageType.withNumber(typeNumber);
    if (type == null) {
      throw new WireException("unknown frame type " + typeNumber);
    }
    MessageLite message = type.parse(payload);
    if (sharesLoop) {
      framesInRead++;
      deliver(message, frameBytes);
    } else if (waitingMessages.incrementAndGet() > MAX_WAITING_MESSAGES) {
      throw new WireException("more than " + MAX_WAITING_MESSAGES + " messages at once");
    } else {
      loop.execute(
          () -> {
            waitingMessages.decrementAndGet();
            deliver(message, frameBytes);
          });
    }
  }

  private void deliver(MessageLite message, int frameBytes) {
    if (handler != null && !deaf) {
      try {
        handler.onMessage(message, frameBytes);
      } catch (RuntimeException e) {
        LOG.error("Closing {}, whose {} could not be handled", peer, MessageType.of(message), e);
        close();
      }
    }
  }

  private void onBadFrame(String cause) {
    if (handler != null && !deaf) {
      deaf = true;
      handler.onBadFrame(cause);
    }
  }

  private void onClosed() {
    deaf = true;
    if (handler != null) {
      handler.onClosed();
    }
  }

  private void onRoleLoop(Runnable task) {
    if (sharesLoop) {
      task.run();
    } else {
      loop.execute(task);
    }
  }

  private final class Tail extends ChannelInboundHandlerAdapter {
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
      if (sharesLoop) {
        framesInRead = 0;
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
      OutOfMemory.exitIfCause(failure);
      if (failure instanceof WireException) {
        onRoleLoop(() -> onBadFrame(String.valueOf(failure.getMessage())));
        return;
      }
      if (failure instanceof IOException
          || failure instanceof DecoderException
          || failure instanceof QuicException) {
        LOG.debug("Lost {}: {}", peer, failure.toString());
      } else {
        LOG.error("Closing {}", peer, failure);
      }
      context.close();
    }
  }
}
