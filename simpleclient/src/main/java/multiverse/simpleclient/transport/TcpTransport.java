package multiverse.simpleclient.transport;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import multiverse.net.Sockets;
import multiverse.protocol.Ticket;

/** Frames on a plain socket. Transports that run over TCP can connect through it. */
public class TcpTransport implements Transport {
  @Override
  public CompletableFuture<Channel> connect(
      EventLoop loop, InetSocketAddress address, Service service, ChannelHandler frames) {
    ChannelFuture connecting =
        new Bootstrap()
            .group(loop)
            .channel(Sockets.clientChannel())
            .option(ChannelOption.ALLOCATOR, Sockets.ALLOCATOR)
            .option(ChannelOption.TCP_NODELAY, true)
            .handler(frames)
            .connect(address);
    CompletableFuture<Channel> connected = new CompletableFuture<>();
    connecting.addListener(
        done ->
            loop.execute(
                () -> {
                  if (done.isSuccess()) {
                    connected.complete(connecting.channel());
                  } else {
                    connected.completeExceptionally(done.cause());
                  }
                }));
    return connected;
  }

  @Override
  public int defaultLoginPort() {
    return 5040;
  }

  @Override
  public int proxyPort(Ticket ticket) {
    return ticket.getProxyPort();
  }
}
