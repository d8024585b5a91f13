package multiverse.link;

import io.netty.buffer.ByteBuf;
import java.net.InetAddress;

/** One client's connection, to be called on the loop of the role that accepted it. */
public interface Link {
  /** A buffer for {@link #send(ByteBuf)}. */
  ByteBuf newBuffer(int capacityBytes);

  /** Sends whole frames in one write, and takes over the buffer. */
  void send(ByteBuf frames);

  /** Bytes that were sent but that the socket has not taken yet. */
  long backlogBytes();

  /** Closes without waiting for a backlog. The handler's {@code onClosed} follows later. */
  void close();

  /** True if the peer is on this host. */
  boolean isLoopback();

  InetAddress peer();

  Transport transport();
}
