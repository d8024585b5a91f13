package multiverse.edge.transport;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import multiverse.protocol.Goodbye;
import multiverse.protocol.Reason;
import multiverse.wire.Frames;

/** Tells a client that comes to a TLS port without TLS what is wrong, in words that it can read. */
final class ClearTextGuard extends ByteToMessageDecoder {
  private static final int TLS_HANDSHAKE_START = 0x1603;
  private static final int HTTP_GET_START = 'G' << 8 | 'E';

  private static final String HTTP_ANSWER =
      "HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\nConnection: close\r\n"
          + "Content-Length: %d\r\n\r\n%s";
  private static final String HTTP_ADVICE =
      "This port speaks TLS: use https://, or give bots --tls.\n";

  private boolean refused;

  boolean hasRefused() {
    return refused;
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
    if (!refused && in.readableBytes() >= Short.BYTES) {
      int start = in.getUnsignedShort(in.readerIndex());
      if (start == TLS_HANDSHAKE_START) {
        context.pipeline().remove(this);
        return;
      }
      refused = true;
      context
          .writeAndFlush(Unpooled.wrappedBuffer(start == HTTP_GET_START ? page() : goodbye()))
          .addListener(ChannelFutureListener.CLOSE);
    }
    if (refused) {
      in.skipBytes(in.readableBytes());
    }
  }

  private static byte[] page() {
    return HTTP_ANSWER
        .formatted(HTTP_ADVICE.length(), HTTP_ADVICE)
        .getBytes(StandardCharsets.UTF_8);
  }

  private static byte[] goodbye() {
    return Frames.toBytes(
        Goodbye.newBuilder()
            .setReason(Reason.BAD_FRAME)
            .setText("this port speaks TLS: give bots --tls")
            .build());
  }
}
