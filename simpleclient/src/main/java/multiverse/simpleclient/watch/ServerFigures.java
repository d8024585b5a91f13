package multiverse.simpleclient.watch;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import multiverse.protocol.Figures;
import multiverse.protocol.FiguresRequest;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.transport.Transport;
import multiverse.wire.FrameDecoder;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Asks login each second for the figures of every server process, on a connection of its own. While
 * login is away there are none; the counters catch up when it is back.
 */
public final class ServerFigures {
  private static final int SILENT_ROUNDS_ALLOWED = 10;

  private final EventLoop loop;
  private final Transport transport;
  private final InetSocketAddress login;
  private final FiguresRequest request;
  private final FigureChanges changes = new FigureChanges();
  private @Nullable Channel channel;
  private boolean connecting;
  private int silentRounds;

  /** Asks until the loop ends. */
  public ServerFigures(
      EventLoop loop, Transport transport, InetSocketAddress login, String botKey) {
    this.loop = loop;
    this.transport = transport;
    this.login = login;
    request =
        FiguresRequest.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setBotKey(botKey)
            .build();
    loop.scheduleAtFixedRate(this::ask, 0, 1, TimeUnit.SECONDS);
  }

  /** Adds what was heard since the last call. Any thread may call it. */
  public void addTo(Sample sample) {
    changes.moveTo(sample);
  }

  private void ask() {
    if (channel == null || !channel.isActive()) {
      connect();
    } else if (silentRounds++ == 0) {
      channel.writeAndFlush(Frames.encode(channel.alloc(), request));
    } else if (silentRounds > SILENT_ROUNDS_ALLOWED) {
      channel.close();
    }
  }

  private void connect() {
    if (connecting) {
      return;
    }
    connecting = true;
    ChannelInitializer<Channel> frames =
        new ChannelInitializer<>() {
          @Override
          protected void initChannel(Channel opening) {
            opening
                .pipeline()
                .addLast(
                    new FrameDecoder(Frames.MAX_SERVER_FRAME_BYTES, ServerFigures.this::onFrame),
                    new CloseOnFailure());
          }
        };
    transport
        .connect(loop, login, Transport.Service.LOGIN, frames)
        .whenComplete(
            (opened, failure) -> {
              connecting = false;
              channel = opened;
              silentRounds = 0;
              if (opened != null && opened.isActive()) {
                ask();
              }
            });
  }

  private void onFrame(int type, ByteBuf payload, int frameBytes) {
    if (type == MessageType.FIGURES.number()) {
      silentRounds = 0;
      ((Figures) MessageType.FIGURES.parse(payload)).getProcessesList().forEach(changes::add);
    }
  }

  private static final class CloseOnFailure extends ChannelInboundHandlerAdapter {
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }
}
