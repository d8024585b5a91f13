package multiverse.simpleclient.transport;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.EventLoop;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import multiverse.protocol.Ticket;
import multiverse.protocol.WorldAccess;

/** Opens connections that carry the protocol's frames. Thread-safe. */
public interface Transport {
  /** For each of the handshakes that come before the frames. */
  int HANDSHAKE_TIMEOUT_MS = 30_000;

  /** What a connection is for, since one port may serve both. */
  enum Service {
    MASTER,
    LOGIN,
    PROXY
  }

  /**
   * Connects, with {@code frames} last in the pipeline, where it must read and write the frames'
   * bytes as ByteBufs. The future completes on the loop, once frames can be written.
   */
  CompletableFuture<Channel> connect(
      EventLoop loop, InetSocketAddress address, Service service, ChannelHandler frames);

  /** True if what is sent can be read only by a server whose certificate was checked. */
  boolean verifiesServer();

  /** The login port, where the user names none. */
  int defaultLoginPort();

  /** Which port of a login that the master names speaks this transport; 0 if none does. */
  default int loginPort(WorldAccess.Login login) {
    return login.getPort();
  }

  /** Which of the proxy's ports speaks this transport. */
  int proxyPort(Ticket ticket);
}
