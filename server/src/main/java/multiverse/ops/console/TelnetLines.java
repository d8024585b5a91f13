package multiverse.ops.console;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.TooLongFrameException;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Cuts UTF-8 into lines, however they end, and declines every option of telnet (RFC 854). After a
 * line that is too long it discards everything.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
final class TelnetLines extends ByteToMessageDecoder {
  static final int MAX_LINE_BYTES = 4096;

  private static final int SUBOPTION_END = 240;
  private static final int INTERRUPT = 244;
  private static final int SUBOPTION = 250;
  private static final int WILL = 251;
  private static final int WONT = 252;
  private static final int DO = 253;
  private static final int DONT = 254;
  private static final int ESCAPE = 255;
  private static final int DELETE = 127;

  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  /** Telnet's own bytes count too, so that they cannot come without end. */
  private int lineBytes;

  /** ESCAPE or a verb while a command of telnet is half read, and otherwise 0. */
  private int pending;

  private boolean inSuboption;
  private boolean afterReturn;

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> lines) {
    while (in.isReadable() && lineBytes <= MAX_LINE_BYTES && lines.isEmpty()) {
      lineBytes++;
      take(context, in.readUnsignedByte(), lines);
      if (lineBytes > MAX_LINE_BYTES) {
        context.fireExceptionCaught(new TooLongFrameException());
      }
    }
    if (lineBytes > MAX_LINE_BYTES) {
      in.skipBytes(in.readableBytes());
    }
  }

  /** {@code printf stats | nc} ends its only line by closing. */
  @Override
  protected void decodeLast(ChannelHandlerContext context, ByteBuf in, List<Object> lines) {
    if (line.size() > 0 && lineBytes <= MAX_LINE_BYTES) {
      endLine(lines);
    }
  }

  private void take(ChannelHandlerContext context, int next, List<Object> lines) {
    if (pending == ESCAPE) {
      pending = next >= WILL && next <= DONT ? next : 0;
      inSuboption = next == SUBOPTION || (inSuboption && next != SUBOPTION_END);
      if (next == INTERRUPT) {
        line.reset();
      }
    } else if (pending != 0) {
      if ((pending == WILL || pending == DO) && context.channel().isWritable()) {
        byte[] refusal = {(byte) ESCAPE, (byte) (pending == DO ? WONT : DONT), (byte) next};
        context.writeAndFlush(Unpooled.wrappedBuffer(refusal));
      }
      pending = 0;
    } else if (next == ESCAPE) {
      pending = ESCAPE;
    } else if (!inSuboption) {
      if (next == '\r' || (next == '\n' && !afterReturn)) {
        endLine(lines);
      } else if (next != '\n' && next != 0) {
        line.write(next);
      }
      afterReturn = next == '\r';
    }
  }

  /** A client that sends each key as it is typed sends its backspaces too. */
  private void endLine(List<Object> lines) {
    StringBuilder text = new StringBuilder();
    for (int typed : line.toString(StandardCharsets.UTF_8).codePoints().toArray()) {
      if (typed != '\b' && typed != DELETE) {
        text.appendCodePoint(typed);
      } else if (!text.isEmpty()) {
        text.setLength(text.offsetByCodePoints(text.length(), -1));
      }
    }
    lines.add(text.toString().replaceFirst("^\ufeff", ""));
    line.reset();
    lineBytes = 0;
  }
}
