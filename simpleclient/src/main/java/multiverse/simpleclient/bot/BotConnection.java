package multiverse.simpleclient.bot;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import java.io.IOException;
import java.net.InetSocketAddress;
import multiverse.net.QuicBytes;
import multiverse.protocol.TraceParent;
import multiverse.simpleclient.transport.Transport.Service;
import multiverse.tracing.Step;
import multiverse.wire.Datagram;
import multiverse.wire.FrameDecoder;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import org.jspecify.annotations.Nullable;

/** One connection, to login or to a proxy. */
final class BotConnection {
  /** A server that has left this much unread is not coming back. */
  private static final int MAX_UNSENT_BYTES = 1024 * 1024;

  /** Hears nothing after {@link #close}. */
  interface Handler {
    void onFrame(MessageType type, ByteBuf payload);

    void onLost(Throwable cause);
  }

  private final BotLoop loop;
  private @Nullable Handler handler;
  private @Nullable Channel channel;
  private @Nullable QuicBytes quic;

  BotConnection(BotLoop loop, Handler handler) {
    this.loop = loop;
    this.handler = handler;
  }

  /** Connects, and then runs {@code onOpen}. */
  void open(InetSocketAddress address, Service service, Runnable onOpen) {
    ChannelInitializer<Channel> frames =
        new ChannelInitializer<>() {
          @Override
          protected void initChannel(Channel opening) {
            opening
                .pipeline()
                .addLast(
                    new FrameDecoder(Frames.MAX_SERVER_FRAME_BYTES, BotConnection.this::onFrame),
                    new Ending());
          }
        };
    loop.options
        .transport
        .connect(loop.thread, address, service, frames)
        .whenComplete(
            (opened, failure) -> {
              channel = opened;
              if (failure != null) {
                lose(BotException.unwrap(failure));
              } else if (handler == null) {
                close();
              } else {
                quic = opened.pipeline().get(QuicBytes.class);
                onOpen.run();
              }
            });
  }

  void handOverTo(Handler next) {
    handler = next;
  }

  /** Sends the message as part of the step's trace, if it has one. */
  void send(MessageLite message, Step step) {
    String traceparent = step.traceparent();
    if (!traceparent.isEmpty()) {
      send(TraceParent.newBuilder().setHeader(traceparent).build());
    }
    send(message);
  }

  static void requireFits(MessageLite message) {
    if (message.getSerializedSize() + Frames.MAX_HEADER_BYTES > Frames.MAX_CLIENT_FRAME_BYTES) {
      throw new BotException(
          "a message of "
              + message.getSerializedSize()
              + " bytes is over the limit of "
              + Frames.MAX_CLIENT_FRAME_BYTES);
    }
  }

  private void send(MessageLite message) {
    requireFits(message);
    if (channel == null) {
      return;
    }
    if ((quic == null ? channel.bytesBeforeWritable() : quic.backlogBytes()) > MAX_UNSENT_BYTES) {
      loop.execute(() -> lose(new IOException("the server has stopped reading")));
      return;
    }
    ByteBuf frame = Frames.encode(channel.alloc(), message);
    loop.meter()
        .sent()
        .count(MessageType.of(message), frame.readableBytes(), message.getSerializedSize());
    channel.writeAndFlush(
        quic != null && Datagram.suits(message) ? new Datagram(frame) : frame,
        channel.voidPromise());
  }

  void close() {
    handler = null;
    if (channel != null) {
      channel.close();
      channel = null;
    }
  }

  private void onFrame(int typeNumber, ByteBuf payload, int frameBytes) {
    MessageType type = MessageType.withNumber(typeNumber);
    if (type != null && handler != null) {
      loop.meter().received().count(type, frameBytes, payload.readableBytes());
      handler.onFrame(type, payload);
    }
  }

  private void lose(Throwable cause) {
    Handler last = handler;
    close();
    if (last != null && !loop.isClosing()) {
      last.onLost(cause);
    }
  }

  /** A write can fail in the middle of an action, so the loss is reported after it. */
  private final class Ending extends ChannelInboundHandlerAdapter {
    @Override
    public void channelInactive(ChannelHandlerContext context) {
      loop.execute(() -> lose(new IOException("the connection was closed")));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      loop.execute(() -> lose(cause));
    }
  }
}
