package multiverse.tests.simpleclient.checker;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import multiverse.net.Sockets;
import multiverse.wire.FrameDecoder;
import multiverse.wire.Frames;

/** Stands between bots and a proxy, and has a saboteur rewrite what each is sent. */
final class Relay implements AutoCloseable {
  /** The open connections. For the relay's thread. */
  final List<Saboteur> connections = new ArrayList<>();

  volatile boolean armed;

  private final Channel listener;

  Relay(EventLoop thread, int proxyPort, Supplier<Saboteur> saboteurs) {
    listener =
        new ServerBootstrap()
            .group(thread)
            .channel(Sockets.serverChannel())
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel client) {
                    connect(client, proxyPort, saboteurs.get());
                  }
                })
            .bind(InetAddress.getLoopbackAddress(), 0)
            .syncUninterruptibly()
            .channel();
  }

  InetSocketAddress address() {
    return (InetSocketAddress) listener.localAddress();
  }

  static void close(Channel channel) {
    var unused = channel.close();
  }

  private void connect(Channel client, int proxyPort, Saboteur saboteur) {
    saboteur.join(this, client);
    connections.add(saboteur);
    client.config().setAutoRead(false);
    Channel proxy =
        new Bootstrap()
            .group(client.eventLoop())
            .channel(Sockets.clientChannel())
            .handler(new FrameDecoder(Frames.MAX_SERVER_FRAME_BYTES, saboteur::onFrame))
            .connect(InetAddress.getLoopbackAddress(), proxyPort)
            .addListener(connected -> client.config().setAutoRead(true))
            .channel();
    client
        .pipeline()
        // Hundreds of bots meet at the spawn marker, and each record is a frame of its own here.
        .addLast(new FlushConsolidationHandler(1_000, true))
        .addLast(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelRead(ChannelHandlerContext context, Object bytes) {
                proxy.writeAndFlush((ByteBuf) bytes, proxy.voidPromise());
              }

              @Override
              public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                var unused = context.close();
              }
            });
    client
        .closeFuture()
        .addListener(closed -> connections.remove(saboteur))
        .addListener(closed -> Relay.close(proxy));
    proxy.closeFuture().addListener(closed -> Relay.close(client));
  }

  @Override
  public void close() {
    listener.close().syncUninterruptibly();
  }
}
