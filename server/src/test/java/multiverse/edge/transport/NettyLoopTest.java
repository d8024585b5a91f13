package multiverse.edge.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.EventLoopGroup;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.Topics;
import multiverse.net.Sockets;
import multiverse.platform.bus.Bus;
import multiverse.platform.bus.MemoryBus;
import org.junit.jupiter.api.Test;

class NettyLoopTest {
  @Test
  void messagesThatNeverEndLeaveTimersTheirTurn() throws Exception {
    EventLoopGroup threads = Sockets.newEventLoops("test", 1);
    NettyLoop loop = new NettyLoop(threads.next());
    Bus bus = new MemoryBus().connect(loop);
    AtomicInteger delivered = new AtomicInteger();
    CompletableFuture<Integer> deliveredBeforeTimer = new CompletableFuture<>();
    loop.execute(
        () -> {
          bus.subscribe(
              Topics.MEMBERS,
              member -> {
                if (delivered.incrementAndGet() == 1) {
                  loop.schedule(0, () -> deliveredBeforeTimer.complete(delivered.get()));
                }
                if (!deliveredBeforeTimer.isDone()) {
                  bus.publish(Topics.MEMBERS, member);
                }
              });
          bus.publish(Topics.MEMBERS, Member.getDefaultInstance());
        });
    try {
      assertThat(deliveredBeforeTimer.get(30, TimeUnit.SECONDS)).isLessThan(10);
    } finally {
      threads.shutdownGracefully(0, 0, TimeUnit.SECONDS).sync();
    }
  }
}
