package multiverse.edge.link;

import io.netty.buffer.ByteBuf;
import java.net.InetAddress;

/** One client's connection, to be called on the loop of the role that accepted it. */
public interface Link {
  /** A buffer for {@link #send(ByteBuf)}. */
  ByteBuf newBuffer(int capacityBytes);

  /** Sends whole frames in one write, and takes over the buffer. */
  void send(ByteBuf frames);

  /** Sends one frame, which a transport that has datagrams may lose or reorder. */
  default void sendUnreliably(ByteBuf frame) {
    send(frame);
  }

  /** Bytes that were sent but that the socket has not taken yet. */
  long backlogBytes();

  /** Closes without waiting for a backlog. The handler's {@code onClosed} follows later. */
  void close();

  /** True if the peer is on this host. */
  boolean isLoopback();

  /** True if a reverse proxy has said that it passes on someone else's connection. */
  default boolean isForwarded() {
    return false;
  }

  /** True if nobody on the network can read the link, or pass for this server. */
  default boolean isConfidential() {
    return isLoopback();
  }

  InetAddress peer();

  Transport transport();
}
