package multiverse.net;

import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.util.concurrent.FastThreadLocal;

/**
 * Gives reads buffers of one size. A thread reads one socket at a time, so its sockets share the
 * handle that counts a read. With thousands of sockets, a handle for each would be a miss of the
 * CPU's cache at every read, and one more object for the next garbage collection to scan.
 */
@SuppressWarnings("deprecation") // Netty's own signature names the deprecated Handle.
public final class ReceiveBuffers extends FixedRecvByteBufAllocator {
  /** Netty's default for sockets. */
  private static final int MAX_READS_IN_A_ROW = 16;

  private final FastThreadLocal<Handle> handles = new FastThreadLocal<>();

  public ReceiveBuffers(int bufferBytes) {
    super(bufferBytes);
    maxMessagesPerRead(MAX_READS_IN_A_ROW);
  }

  @Override
  public Handle newHandle() {
    if (!handles.isSet()) {
      handles.set(super.newHandle());
    }
    return handles.get();
  }
}
