package multiverse.edge.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.primitives.Bytes;
import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import multiverse.edge.link.Link;
import multiverse.edge.link.LinkAcceptor;
import multiverse.edge.link.LinkHandler;
import multiverse.net.Sockets;
import multiverse.platform.bus.Bus;
import multiverse.platform.bus.MemoryBus;
import multiverse.platform.bus.Topic;
import multiverse.platform.role.Loop;
import multiverse.protocol.Goodbye;
import multiverse.protocol.Ping;
import multiverse.wire.Frames;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Real sockets, with a role that records what it hears. */
class ChannelLinkTest implements LinkAcceptor, LinkHandler {
  private static final Ping PING = Ping.newBuilder().setId(7).build();

  private final EventLoopGroup sockets = Sockets.newEventLoops("sockets", 1);
  private final EventLoopGroup other = Sockets.newEventLoops("other", 1);
  private final List<Object> heard = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Link> link = new CompletableFuture<>();
  private Loop loop = new NettyLoop(sockets.next());
  private boolean echoes;

  @Override
  public Loop loop() {
    return loop;
  }

  @Override
  public LinkHandler accept(Link accepted) {
    link.complete(accepted);
    return this;
  }

  @Override
  public void onMessage(MessageLite message, int frameBytes) {
    heard.add(((NettyLoop) loop).eventLoop().inEventLoop() ? message : "on the wrong thread");
    if (echoes) {
      link.join().send(Frames.encode(Sockets.ALLOCATOR, message));
    }
  }

  @Override
  public void onBadFrame(String cause) {
    heard.add(cause);
    link.join().send(Frames.encode(Sockets.ALLOCATOR, Goodbye.newBuilder().setText(cause).build()));
    link.join().close();
  }

  @Override
  public void onClosed() {
    heard.add("closed");
  }

  @AfterEach
  void stopLoops() {
    List.of(sockets, other).forEach(group -> group.shutdownGracefully(0, 0, TimeUnit.SECONDS));
  }

  private Socket connect() throws IOException {
    InetSocketAddress bound =
        (InetSocketAddress)
            new TcpListener()
                .listen(
                    sockets,
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                    channel -> ChannelLink.attach(channel, this))
                .localAddress();
    return new Socket(bound.getAddress(), bound.getPort());
  }

  @Test
  void aRolesLinkTimersAndBusRefuseAnotherThread() throws IOException {
    Bus bus = new MemoryBus().connect(loop);
    Topic<Ping> pings = new Topic<>("pings", Ping.parser());
    Loop.Timer timer = CompletableFuture.supplyAsync(() -> loop.every(1000, () -> {}), loop).join();
    try (Socket client = connect()) {
      Link accepted = link.join();
      List<Runnable> touches =
          List.of(
              () -> accepted.send(Unpooled.wrappedBuffer(Frames.toBytes(PING))),
              accepted::close,
              () -> loop.schedule(1, () -> {}),
              () -> loop.every(1000, () -> {}),
              timer::cancel,
              () -> bus.publish(pings, PING),
              () -> bus.subscribe(pings, ping -> {}));
      for (Runnable touch : touches) {
        assertThatThrownBy(touch::run)
            .isInstanceOf(AssertionError.class)
            .hasMessageContaining("outside its loop, on " + Thread.currentThread().getName());
        CompletableFuture.runAsync(touch, loop).join();
      }
      assertThat(client.getInputStream().readAllBytes()).isEqualTo(Frames.toBytes(PING));
    }
  }

  @Test
  void answersToAFloodShareWritesAndKeepTheirOrder() {
    echoes = true;
    EmbeddedChannel channel = new EmbeddedChannel();
    loop = new NettyLoop(channel.eventLoop());
    ChannelLink.attach(channel, this);
    byte[] flood =
        Bytes.concat(
            IntStream.range(0, 1000)
                .mapToObj(id -> Frames.toBytes(Ping.newBuilder().setId(id).build()))
                .toArray(byte[][]::new));

    channel.writeInbound(Unpooled.wrappedBuffer(flood));

    ByteBuf[] writes = channel.outboundMessages().toArray(ByteBuf[]::new);
    assertThat(writes).hasSizeLessThan(10);
    assertThat(ByteBufUtil.getBytes(Unpooled.copiedBuffer(writes))).isEqualTo(flood);
    channel.finishAndReleaseAll();
  }

  @Test
  void anUnknownTypeEndsTheReadingAndTheGoodbyeStillArrives() throws IOException {
    loop = new NettyLoop(other.next());
    try (Socket socket = connect()) {
      socket
          .getOutputStream()
          .write(Bytes.concat(Frames.toBytes(PING), new byte[] {1, 0}, Frames.toBytes(PING)));
      assertThat(socket.getInputStream().readAllBytes())
          .isEqualTo(Frames.toBytes(Goodbye.newBuilder().setText("unknown frame type 0").build()));
    }
    await()
        .untilAsserted(
            () -> assertThat(heard).containsExactly(PING, "unknown frame type 0", "closed"));
  }

  @Test
  void aClientThatDoesNotReadShowsAsBacklogAndIsClosedAtOnce() throws IOException {
    try (Socket unread = connect()) {
      Link slow = link.join();
      long backlogBytes =
          CompletableFuture.supplyAsync(
                  () -> {
                    slow.send(slow.newBuffer(8_000_000).writeZero(8_000_000));
                    long bytes = slow.backlogBytes();
                    slow.close();
                    return bytes;
                  },
                  loop)
              .join();
      assertThat(backlogBytes).isGreaterThan(7_000_000);
      assertThat(slow.isLoopback()).isTrue();
      await().untilAsserted(() -> assertThat(heard).containsExactly("closed"));
    }
  }
}
