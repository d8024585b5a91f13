package multiverse.tests.simpleclient;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import multiverse.simpleclient.transport.TcpTransport;
import multiverse.simpleclient.transport.Transport.Service;
import multiverse.wire.FrameDecoder;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;

/** Stands for a proxy that drops updates: once told to, it loses every perception frame. */
final class LossyTransport extends TcpTransport {
  volatile boolean dropping;

  @Override
  public CompletableFuture<Channel> connect(
      EventLoop loop, InetSocketAddress address, Service service, ChannelHandler frames) {
    return super.connect(
        loop,
        address,
        service,
        new ChannelInitializer<>() {
          @Override
          protected void initChannel(Channel channel) {
            FrameDecoder filter =
                new FrameDecoder(
                    Frames.MAX_SERVER_FRAME_BYTES,
                    (number, payload, frameBytes) -> {
                      MessageType type = MessageType.withNumber(number);
                      if (!dropping || type != MessageType.PERCEPTION) {
                        ByteBuf frame = Unpooled.buffer();
                        Frames.writeHeader(frame, type, payload.readableBytes());
                        channel
                            .pipeline()
                            .firstContext()
                            .fireChannelRead(frame.writeBytes(payload));
                      }
                    });
            channel.pipeline().addLast(filter, frames);
          }
        });
  }
}
