package multiverse.edge.web;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.ReferenceCountUtil;
import java.util.concurrent.TimeUnit;
import multiverse.time.TokenBucket;
import multiverse.wire.WireException;

/** Limits a WebSocket's own frames, since its pings and empty messages never reach a role. */
final class WebSocketRate extends ChannelInboundHandlerAdapter {
  private static final int BURST_S = 5;

  private final int framesPerS;
  private final TokenBucket allowance;
  private boolean exceeded;

  WebSocketRate(int framesPerS) {
    this.framesPerS = framesPerS;
    allowance = new TokenBucket(framesPerS, (double) framesPerS * BURST_S, nowMs());
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object frame) {
    if (!exceeded && allowance.tryTake(1, nowMs())) {
      context.fireChannelRead(frame);
      return;
    }
    ReferenceCountUtil.release(frame);
    if (!exceeded) {
      exceeded = true;
      context.fireExceptionCaught(
          new WireException("more than " + framesPerS + " WebSocket frames a second"));
    }
  }

  private static long nowMs() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
