package multiverse.edge.classic;

import com.google.common.base.Verify;
import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.util.Objects;
import java.util.function.Function;
import multiverse.edge.link.Transport;
import multiverse.edge.transport.ChannelLink;
import multiverse.server.network.MVByteBuffer;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import multiverse.wire.WireException;

/**
 * Puts a translator into a channel's pipeline. A bad frame goes on as a WireException, so the role
 * answers and counts it as it would a native one.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
final class Adapter extends ChannelDuplexHandler {
  private final Outbox outbox;
  private final Translator translator;

  private Adapter(Outbox outbox, Function<Outbox, Translator> translating) {
    this.outbox = outbox;
    translator = translating.apply(outbox);
  }

  static Channel attach(Channel channel, Function<Outbox, Translator> translating) {
    channel.attr(ChannelLink.TRANSPORT).set(Transport.CLASSIC);
    channel
        .pipeline()
        .addLast(
            new LengthFieldBasedFrameDecoder(
                Integer.BYTES + Frames.MAX_CLIENT_FRAME_BYTES, 0, Integer.BYTES, 0, Integer.BYTES),
            new Adapter(new Outbox(channel.alloc()), translating));
    return channel;
  }

  /** The role hears of a close through the same future, and channelInactive would come too late. */
  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    context
        .channel()
        .closeFuture()
        .addListener(closed -> translator.farewell().ifPresent(message -> pass(context, message)));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object frame) {
    try {
      pass(context, translator.fromClient(new MVByteBuffer((ByteBuf) frame)));
    } catch (IndexOutOfBoundsException e) {
      context.fireExceptionCaught(new WireException("a classic frame is cut short"));
    } catch (IllegalArgumentException e) {
      context.fireExceptionCaught(new WireException("bad classic frame: " + e.getMessage()));
    } finally {
      ((ByteBuf) frame).release();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    context.fireExceptionCaught(
        failure instanceof DecoderException
            ? new WireException(
                "this port speaks Multiverse 1.5's protocol, in frames of at most "
                    + Frames.MAX_CLIENT_FRAME_BYTES
                    + " bytes")
            : failure);
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    ByteBuf frames = (ByteBuf) message;
    try {
      while (frames.isReadable()) {
        Verify.verify(
            Frames.read(frames, Frames.MAX_SERVER_FRAME_BYTES, this::translate),
            "roles write whole frames");
      }
    } finally {
      frames.release();
      context.write(outbox.take(), promise);
    }
  }

  private void translate(int type, ByteBuf payload, int frameBytes) {
    translator.fromServer(Objects.requireNonNull(MessageType.withNumber(type)), payload);
  }

  private static void pass(ChannelHandlerContext context, MessageLite message) {
    context.fireChannelRead(Frames.encode(context.alloc(), message));
  }
}
