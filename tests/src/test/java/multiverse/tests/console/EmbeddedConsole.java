package multiverse.tests.console;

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
import multiverse.bus.MemoryBus;
import multiverse.console.Commands;
import multiverse.console.Console;
import multiverse.console.Operations;
import multiverse.console.Reply;
import multiverse.messages.Obedience;
import multiverse.messages.Order;
import multiverse.orders.OrderDesk;
import multiverse.orders.OrderTaker;
import multiverse.orders.Orders;
import multiverse.runtime.Loop;
import multiverse.settings.Settings;
import multiverse.transport.NettyLoop;

/** A console without sockets, on a clock that the test steps. Its one process notes each order. */
public final class EmbeddedConsole {
  final List<Order> obeyed = new ArrayList<>();
  final Console console;
  Obedience answer = Obedience.getDefaultInstance();

  private final List<EmbeddedChannel> channels = new ArrayList<>();

  public EmbeddedConsole(String password) {
    Loop loop = new NettyLoop(newChannel().eventLoop());
    MemoryBus bus = new MemoryBus();
    OrderTaker taker =
        order -> {
          obeyed.add(order);
          return CompletableFuture.completedFuture(answer);
        };
    new OrderDesk("world", loop, bus.connect(loop), () -> 0, List.of(taker)).open();
    Orders orders =
        new Orders(loop, bus.connect(loop), new SplittableRandom(1), () -> Set.of("world"));
    console =
        new Console(
            Settings.DEFAULTS.with("multiverse.console_password", password, "test"),
            InetAddress.getLoopbackAddress(),
            new Commands(
                new Operations(orders, () -> CompletableFuture.completedFuture(Reply.of("Done")))),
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
