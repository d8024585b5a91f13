package multiverse.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.util.ReferenceCountUtil;
import multiverse.wire.WireException;

/**
 * Makes an open WebSocket look like a TCP stream to the handlers behind it. Each write is one
 * message.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
public final class WebSocketBytes extends ChannelDuplexHandler {
  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (message instanceof BinaryWebSocketFrame || message instanceof ContinuationWebSocketFrame) {
      context.fireChannelRead(((WebSocketFrame) message).content());
      return;
    }
    if (message instanceof PingWebSocketFrame ping && context.channel().isWritable()) {
      context.writeAndFlush(new PongWebSocketFrame(ping.content().retain()));
    } else if (message instanceof TextWebSocketFrame) {
      context.fireExceptionCaught(new WireException("WebSocket messages must be binary, not text"));
    } else if (message instanceof CloseWebSocketFrame) {
      context.channel().close();
    }
    ReferenceCountUtil.release(message);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    context.fireExceptionCaught(
        failure instanceof CorruptedWebSocketFrameException
            ? new WireException("bad WebSocket frame: " + failure.getMessage())
            : failure);
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    context.write(
        message instanceof ByteBuf bytes ? new BinaryWebSocketFrame(bytes) : message, promise);
  }

  /** Does not wait for the close frame to leave, since the peer may have stopped reading. */
  @Override
  public void close(ChannelHandlerContext context, ChannelPromise promise) {
    context.writeAndFlush(new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
    context.close(promise);
  }
}
