package multiverse.edge.transport;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DatagramPacket;
import multiverse.platform.role.NamedCounters;

/**
 * Drops datagrams that could open a QUIC connection but are too short to, as sections 5.2.2 and
 * 14.1 of RFC 9000 require. Netty would answer them with more bytes than they had, and their
 * sender's address may be forged.
 */
final class ShortInitialGuard extends ChannelInboundHandlerAdapter {
  private static final int MIN_INITIAL_BYTES = 1200;
  private static final int LONG_HEADER = 0x80;
  private static final int TYPE_BITS = 0x30;
  private static final int HANDSHAKE_TYPE = 0x20;
  private static final int VERSION = 1;

  private final NamedCounters failures;

  ShortInitialGuard(NamedCounters failures) {
    this.failures = failures;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (message instanceof DatagramPacket packet && isTooShort(packet.content())) {
      failures.add("quic_too_short");
      packet.release();
    } else {
      context.fireChannelRead(message);
    }
  }

  /** Of the packets with a long header, only those that continue a handshake may be short. */
  private static boolean isTooShort(ByteBuf bytes) {
    if (bytes.readableBytes() >= MIN_INITIAL_BYTES) {
      return false;
    } else if (bytes.readableBytes() <= Integer.BYTES) {
      return true;
    }
    int first = bytes.getByte(bytes.readerIndex());
    int version = bytes.getInt(bytes.readerIndex() + 1);
    return (first & LONG_HEADER) != 0
        && (version != VERSION || (first & TYPE_BITS) != HANDSHAKE_TYPE);
  }
}
