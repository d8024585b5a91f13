package multiverse.simpleclient.watch;

import com.google.protobuf.ByteString;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import multiverse.protocol.Challenge;
import multiverse.protocol.ChallengeRequest;
import multiverse.protocol.Figures;
import multiverse.protocol.FiguresRequest;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.run.LoadRun;
import multiverse.simpleclient.run.Outcome;
import multiverse.simpleclient.run.RunListener;
import multiverse.simpleclient.transport.Transport;
import multiverse.wire.FrameDecoder;
import multiverse.wire.Frames;
import multiverse.wire.KeyProof;
import multiverse.wire.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Asks login each second for the figures of every server process, on a connection of its own. While
 * login is away there are none; the counters catch up when it is back.
 */
public final class ServerFigures implements RunListener {
  private static final int SILENT_ROUNDS_ALLOWED = 10;

  private final EventLoop loop;
  private final BotOptions options;
  private final FigureChanges changes = new FigureChanges();
  private @Nullable Channel channel;
  private ByteString proof = ByteString.EMPTY;
  private boolean connecting;
  private int silentRounds;

  public ServerFigures(EventLoop loop, BotOptions options) {
    this.loop = loop;
    this.options = options;
  }

  @Override
  public void onStart(LoadRun run) {
    loop.execute(this::ask);
  }

  @Override
  public void addTo(Sample sample) {
    changes.moveTo(sample);
    loop.execute(this::ask);
  }

  @Override
  public Outcome onEnd(Outcome outcome) {
    loop.execute(
        () -> {
          if (channel != null) {
            channel.close();
          }
        });
    return outcome;
  }

  private void ask() {
    if (channel == null || !channel.isActive()) {
      connect();
    } else if (silentRounds++ == 0) {
      channel.writeAndFlush(
          Frames.encode(
              channel.alloc(),
              proof.isEmpty() && !options.botKey().isEmpty()
                  ? ChallengeRequest.getDefaultInstance()
                  : FiguresRequest.newBuilder()
                      .setProtocolVersion(Frames.PROTOCOL_VERSION)
                      .setBotKeyProof(proof)
                      .build()));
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
    options
        .transport()
        .connect(loop, options.login(), Transport.Service.LOGIN, frames)
        .whenComplete(
            (opened, failure) -> {
              connecting = false;
              channel = opened;
              proof = ByteString.EMPTY;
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
    } else if (type == MessageType.CHALLENGE.number() && !options.botKey().isEmpty()) {
      silentRounds = 0;
      proof =
          KeyProof.of(
              options.botKey(), ((Challenge) MessageType.CHALLENGE.parse(payload)).getNonce());
      ask();
    }
  }

  private static final class CloseOnFailure extends ChannelInboundHandlerAdapter {
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }
}
