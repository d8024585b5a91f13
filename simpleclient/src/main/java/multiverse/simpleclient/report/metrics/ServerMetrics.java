package multiverse.simpleclient.report.metrics;

import com.google.protobuf.ByteString;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import multiverse.protocol.Challenge;
import multiverse.protocol.ChallengeRequest;
import multiverse.protocol.Figures;
import multiverse.protocol.FiguresRequest;
import multiverse.protocol.ProcessFigures;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.runner.LoadRun;
import multiverse.simpleclient.runner.Outcome;
import multiverse.simpleclient.runner.RunListener;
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
public final class ServerMetrics implements RunListener {
  private static final int SILENT_ROUNDS_ALLOWED = 10;
  private static final long CATCH_UP_MS = 3_000;

  private final EventLoop loop;
  private final BotOptions options;
  private final MetricChanges changes = new MetricChanges();
  private @Nullable Channel channel;
  private ByteString proof = ByteString.EMPTY;
  private boolean connecting;
  private int silentRounds;

  /**
   * Completed when every living process has answered a question that was asked since it was set.
   */
  private CompletableFuture<@Nullable Void> caughtUp = CompletableFuture.completedFuture(null);

  private boolean isAnswerStale;

  private ServerMetrics(EventLoop loop, BotOptions options) {
    this.loop = loop;
    this.options = options;
  }

  /** Asks at once, because a process may be too slow with its first answer to be counted. */
  public static ServerMetrics connect(EventLoop loop, BotOptions options) {
    ServerMetrics metrics = new ServerMetrics(loop, options);
    loop.execute(metrics::ask);
    return metrics;
  }

  @Override
  public void onStart(LoadRun run) {
    catchUp();
    changes.begin();
  }

  @Override
  public void addTo(Sample sample) {
    changes.moveTo(sample);
    loop.execute(this::ask);
  }

  @Override
  public Outcome onEnd(Outcome outcome) {
    catchUp();
    Sample last = new Sample();
    changes.moveTo(last);
    last.counters("").forEach(outcome.total()::count);

    loop.execute(
        () -> {
          if (channel != null) {
            channel.close();
          }
        });
    return outcome;
  }

  /**
   * Without it, a hook that failed only at the first logins or the last logouts would be missed.
   */
  private void catchUp() {
    CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
    loop.execute(
        () -> {
          caughtUp = done;
          isAnswerStale = channel != null && channel.isActive() && silentRounds > 0;
          if (!isAnswerStale) {
            ask();
          }
        });
    done.completeOnTimeout(null, CATCH_UP_MS, TimeUnit.MILLISECONDS).join();
  }

  private void ask() {
    if (channel == null || !channel.isActive()) {
      reconnect();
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

  private void reconnect() {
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
                    new FrameDecoder(Frames.MAX_SERVER_FRAME_BYTES, ServerMetrics.this::onFrame),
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
                opened.closeFuture().addListener(closed -> caughtUp.complete(null));
                ask();
              } else {
                caughtUp.complete(null);
              }
            });
  }

  private void onFrame(int type, ByteBuf payload, int frameBytes) {
    if (type == MessageType.FIGURES.number()) {
      silentRounds = 0;
      hear(((Figures) MessageType.FIGURES.parse(payload)).getProcessesList());

    } else if (type == MessageType.CHALLENGE.number() && !options.botKey().isEmpty()) {
      silentRounds = 0;
      proof =
          KeyProof.of(
              options.botKey(), ((Challenge) MessageType.CHALLENGE.parse(payload)).getNonce());
      ask();
    }
  }

  private void hear(List<ProcessFigures> processes) {
    processes.forEach(changes::add);
    List<String> names = processes.stream().map(ProcessFigures::getName).toList();
    if (!isAnswerStale && !names.isEmpty() && names.containsAll(changes.living())) {
      caughtUp.complete(null);
    }
    isAnswerStale = false;
    if (!caughtUp.isDone()) {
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
