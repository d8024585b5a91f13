package multiverse.tests.ops.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import multiverse.cluster.admin.AdminCommandHandler;
import multiverse.cluster.admin.AdminCommandSender;
import multiverse.cluster.admin.AdminCommandTarget;
import multiverse.cluster.messages.AdminCommand;
import multiverse.cluster.messages.AdminReply;
import multiverse.edge.transport.NettyLoop;
import multiverse.ops.console.Commands;
import multiverse.ops.console.Console;
import multiverse.ops.console.Moderation;
import multiverse.ops.console.Operations;
import multiverse.ops.console.Reply;
import multiverse.platform.bus.MemoryBus;
import multiverse.platform.role.Loop;
import multiverse.settings.Settings;
import multiverse.store.Store;
import org.jdbi.v3.core.Handle;

/** A console without sockets, on a clock that the test steps. Its one process notes each order. */
public final class EmbeddedConsole {
  private static final Store NO_STORE =
      new Store() {
        @Override
        public <T> CompletableFuture<T> submit(String callName, Function<Handle, T> work) {
          return CompletableFuture.failedFuture(new IllegalStateException("there is none"));
        }
      };

  final List<AdminCommand> executed = new ArrayList<>();
  final Console console;
  AdminReply answer = AdminReply.getDefaultInstance();

  private final List<EmbeddedChannel> channels = new ArrayList<>();

  public EmbeddedConsole(String password) {
    Loop loop = new NettyLoop(newChannel().eventLoop());
    MemoryBus bus = new MemoryBus();
    AdminCommandTarget target =
        command -> {
          executed.add(command);
          return CompletableFuture.completedFuture(answer);
        };
    new AdminCommandHandler("world", loop, bus.connect(loop), () -> 0, List.of(target)).open();
    AdminCommandSender sender =
        new AdminCommandSender(
            loop, bus.connect(loop), new SplittableRandom(1), () -> Set.of("world"));
    console =
        new Console(
            Settings.DEFAULTS.with("multiverse.console_password", password, "test"),
            InetAddress.getLoopbackAddress(),
            new Commands(
                new Operations(sender, () -> CompletableFuture.completedFuture(Reply.of("Done"))),
                new Moderation(sender, NO_STORE, () -> 0)),
            "",
            (onTrusted, onRefusal) -> onTrusted.run());
    run(0);
  }

  public EmbeddedChannel connect() {
    EmbeddedChannel channel = newChannel();
    console.accept(channel);
    return channel;
  }

  /** Returns what the console has written since the last call. */
  public byte[] type(EmbeddedChannel channel, byte[] bytes) {
    if (channel.isOpen()) {
      channel.writeInbound(Unpooled.wrappedBuffer(bytes));
    }
    for (int step = 0; step < 30; step++) {
      run(100);
    }
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    for (ByteBuf part = channel.readOutbound(); part != null; part = channel.readOutbound()) {
      written.writeBytes(ByteBufUtil.getBytes(part));
      part.release();
    }
    return written.toByteArray();
  }

  String type(EmbeddedChannel channel, String text) {
    return new String(type(channel, text.getBytes(UTF_8)), UTF_8);
  }

  void run(long ms) {
    for (EmbeddedChannel channel : channels) {
      channel.advanceTimeBy(ms, TimeUnit.MILLISECONDS);
      channel.runPendingTasks();
      channel.runPendingTasks();
    }
  }

  private EmbeddedChannel newChannel() {
    EmbeddedChannel channel = new EmbeddedChannel();
    channel.freezeTime();
    channels.add(channel);
    return channel;
  }
}
