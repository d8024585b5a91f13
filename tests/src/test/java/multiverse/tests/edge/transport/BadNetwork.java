package multiverse.tests.edge.transport;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.DatagramPacket;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import multiverse.net.Sockets;
import multiverse.tests.harness.Ports;

/**
 * Relays TCP and UDP to one port on loopback, holding each piece back for a random time. TCP's
 * pieces keep their order, and UDP's overtake each other.
 */
final class BadNetwork implements AutoCloseable {
  final InetSocketAddress entrance = new InetSocketAddress("127.0.0.1", Ports.free());
  final AtomicInteger droppedPackets = new AtomicInteger();
  volatile boolean dropsToServer;
  volatile boolean dropsToClient;

  private final EventLoopGroup loop = Sockets.newEventLoops("network", 1);
  private final Random random = new Random(1);
  private final InetSocketAddress server;
  private final int minDelayMs;
  private final int maxDelayMs;

  /** The delays are for each way. */
  BadNetwork(int serverPort, int minDelayMs, int maxDelayMs) {
    server = new InetSocketAddress("127.0.0.1", serverPort);
    this.minDelayMs = minDelayMs;
    this.maxDelayMs = maxDelayMs;
    new ServerBootstrap()
        .group(loop)
        .channel(Sockets.serverChannel())
        .childHandler(
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel client) {
                relayStream(client);
              }
            })
        .bind(entrance)
        .syncUninterruptibly();
    udp(new FromClients()).bind(entrance).syncUninterruptibly();
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
  }

  private long delayNanos() {
    return TimeUnit.MILLISECONDS.toNanos(random.nextInt(minDelayMs, maxDelayMs + 1));
  }

  private Bootstrap udp(ChannelInboundHandlerAdapter handler) {
    return new Bootstrap().group(loop).channel(Sockets.datagramChannel()).handler(handler);
  }

  private void relayStream(Channel client) {
    client.config().setAutoRead(false);
    var connecting =
        new Bootstrap()
            .group(loop)
            .channel(Sockets.clientChannel())
            .handler(new Stream(client))
            .connect(server);
    client.pipeline().addLast(new Stream(connecting.channel()));
    connecting.addListener(connected -> client.config().setAutoRead(true));
  }

  private void pass(ByteBuf bytes, boolean dropped, Channel from, InetSocketAddress to) {
    if (dropped) {
      bytes.release();
      droppedPackets.incrementAndGet();
    } else {
      loop.schedule(
          () -> from.writeAndFlush(new DatagramPacket(bytes, to)),
          delayNanos(),
          TimeUnit.NANOSECONDS);
    }
  }

  private final class Stream extends ChannelInboundHandlerAdapter {
    private final Channel onward;
    private final Queue<Runnable> onTheWay = new ArrayDeque<>();

    Stream(Channel onward) {
      this.onward = onward;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      later(() -> onward.writeAndFlush(bytes));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      later(onward::close);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }

    /** Whichever timer fires first, it is the oldest piece that arrives. */
    private void later(Runnable arrival) {
      onTheWay.add(arrival);
      loop.schedule(() -> onTheWay.remove().run(), delayNanos(), TimeUnit.NANOSECONDS);
    }
  }

  private final class FromClients extends ChannelInboundHandlerAdapter {
    private final Map<InetSocketAddress, Channel> sockets = new HashMap<>();

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      DatagramPacket packet = (DatagramPacket) message;
      Channel socket =
          sockets.computeIfAbsent(packet.sender(), client -> open(context.channel(), client));
      pass(packet.content(), dropsToServer, socket, server);
    }

    private Channel open(Channel front, InetSocketAddress client) {
      return udp(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object answer) {
              pass(((DatagramPacket) answer).content(), dropsToClient, front, client);
            }
          })
          .bind("127.0.0.1", 0)
          .channel();
    }
  }
}
