package multiverse.tests.edge.transport;

import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import multiverse.net.Sockets;
import multiverse.protocol.Authenticate;
import multiverse.protocol.Refusal;
import multiverse.simpleclient.transport.ClientTls;
import multiverse.simpleclient.transport.QuicTransport;
import multiverse.simpleclient.transport.TcpTransport;
import multiverse.simpleclient.transport.Transport;
import multiverse.simpleclient.transport.WebSocketTransport;
import multiverse.wire.FrameDecoder;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;

/**
 * A careless client, which sends a password on each transport and prints the refusals. It is a
 * program, so that it can run in a network namespace.
 */
final class PasswordSender {
  private PasswordSender() {}

  /** Takes a host, its login port, its web port, and for TLS a file of authorities. */
  public static void main(String[] arguments) {
    InetSocketAddress login = new InetSocketAddress(arguments[0], Integer.parseInt(arguments[1]));
    InetSocketAddress web = new InetSocketAddress(arguments[0], Integer.parseInt(arguments[2]));
    ClientTls tls = arguments.length > 3 ? new ClientTls(Path.of(arguments[3]), "") : null;
    EventLoopGroup loop = Sockets.newEventLoops("sender", 1);
    try {
      System.out.println("tcp: " + refusal(loop, new TcpTransport(tls), login));
      System.out.println("websocket: " + refusal(loop, new WebSocketTransport(tls), web));
      System.out.println("quic: " + refusal(loop, new QuicTransport(tls), login));
    } finally {
      loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    }
  }

  private static String refusal(EventLoopGroup loop, Transport way, InetSocketAddress master) {
    CompletableFuture<Refusal> answer = new CompletableFuture<>();
    FrameDecoder frames =
        new FrameDecoder(
            Frames.MAX_SERVER_FRAME_BYTES,
            (type, payload, frameBytes) -> {
              if (type == MessageType.REFUSAL.number()) {
                answer.complete((Refusal) MessageType.REFUSAL.parse(payload));
              }
            });
    Channel channel = way.connect(loop.next(), master, Transport.Service.MASTER, frames).join();
    Authenticate request =
        Authenticate.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setUsername("nobody")
            .setPassword("not a real password")
            .build();
    channel.writeAndFlush(Frames.encode(channel.alloc(), request));
    return answer.join().getReason() + " " + answer.join().getText();
  }
}
