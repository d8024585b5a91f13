package multiverse.simpleclient.transport;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/** Holds the frames' place in a pipeline. A handshake's failure is reported by its future alone. */
final class DuringHandshake extends ChannelInboundHandlerAdapter {
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {}
}
