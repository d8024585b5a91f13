package multiverse.edge.transport;

import com.sun.management.UnixOperatingSystemMXBean;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import multiverse.net.ReceiveBuffers;
import multiverse.net.Sockets;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Listens on a process's ports, which share one limit on connections. Thread-safe. */
public final class TcpListener {
  private static final Logger LOG = LogManager.getLogger(TcpListener.class);
  private static final int ACCEPT_BACKLOG = 16_384;
  private static final long ACCEPT_PAUSE_MS = 250;

  /** Left to itself the kernel would hide megabytes of stale state from the proxy, per client. */
  private static final int SEND_BUFFER_BYTES = 64 * 1024;

  /** Small, since a decoder keeps the buffer of a message that has come in part. */
  private static final ReceiveBuffers RECEIVE_BUFFERS = new ReceiveBuffers(2048);

  /** Kept for jars, logs, the database, the bus and JMX, so that a full server still works. */
  private static final int RESERVED_DESCRIPTORS = 160;

  private final LoopChooser chooser = new LoopChooser();

  /** As many as the process's limit on open files leaves room for. */
  private final long maxConnections =
      ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
          ? Math.max(1, unix.getMaxFileDescriptorCount() - RESERVED_DESCRIPTORS)
          : Long.MAX_VALUE;

  private final AtomicLong connections = new AtomicLong();
  private final AtomicLong refusals = new AtomicLong();

  /**
   * Binds the address, and returns the listening channel. Blocks, so call it off the loops.
   *
   * @param onAccept called with each new connection on its event loop, one of {@code loops}
   */
  public Channel listen(EventLoopGroup loops, InetSocketAddress address, Consumer<Channel> onAccept)
      throws IOException {
    ChannelFuture bound =
        new Bootstrap()
            .group(loops)
            .channel(Sockets.serverChannel())
            .option(ChannelOption.SO_BACKLOG, ACCEPT_BACKLOG)
            .option(ChannelOption.SO_REUSEADDR, true)
            .handler(new Gate(loops, onAccept))
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(
          "cannot listen on %s:%d: %s"
              .formatted(address.getHostString(), address.getPort(), bound.cause().getMessage()),
          bound.cause());
    }
    return bound.channel();
  }

  public long connections() {
    return connections.get();
  }

  public long maxConnections() {
    return maxConnections;
  }

  /** Connections turned away, and accepts that failed, for want of descriptors. */
  public long refusals() {
    return refusals.get();
  }

  private void countRefusal(String cause) {
    long count = refusals.incrementAndGet();
    if (Long.bitCount(count) == 1) {
      LOG.warn(
          "Cannot take a connection ({} so far): {}. Raise the limit on open files (ulimit -n)",
          count,
          cause);
    }
  }

  /** Gives each accepted connection to an event loop, or turns it away. */
  private final class Gate extends ChannelInboundHandlerAdapter {
    private final EventLoopGroup loops;
    private final ChannelInitializer<Channel> initializer;

    Gate(EventLoopGroup loops, Consumer<Channel> onAccept) {
      this.loops = loops;
      initializer =
          new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
              channel.config().setAllocator(Sockets.ALLOCATOR);
              channel.config().setRecvByteBufAllocator(RECEIVE_BUFFERS);
              channel.config().setOption(ChannelOption.TCP_NODELAY, true);
              channel.config().setOption(ChannelOption.SO_SNDBUF, SEND_BUFFER_BYTES);
              onAccept.accept(channel);
            }
          };
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object accepted) {
      Channel channel = (Channel) accepted;
      if (connections.get() >= maxConnections) {
        channel.unsafe().closeForcibly();
        countRefusal(maxConnections + " are open");
        return;
      }
      connections.incrementAndGet();
      channel.closeFuture().addListener(closed -> connections.decrementAndGet());
      channel.pipeline().addLast(initializer);
      chooser
          .choose(loops, channel)
          .register(channel)
          .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }

    /** A connection that cannot be accepted stays ready, so trying again at once would spin. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
      countRefusal(String.valueOf(failure.getMessage()));
      context.channel().config().setAutoRead(false);
      context
          .executor()
          .schedule(
              () -> context.channel().config().setAutoRead(true),
              ACCEPT_PAUSE_MS,
              TimeUnit.MILLISECONDS);
    }
  }
}
