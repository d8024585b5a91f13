package multiverse.app.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.channel.EventLoopGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import multiverse.edge.transport.NettyLoop;
import multiverse.net.Sockets;
import multiverse.platform.bus.MemoryBus;
import multiverse.platform.role.Loop;
import multiverse.time.Clock;
import multiverse.time.SyncedClock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Keepers on one loop and bus, whose monotonic time the test can push on. */
class ClockSyncTest {
  private static final long MINUTE_MS = 60_000;

  private final EventLoopGroup group = Sockets.newEventLoops("test", 1);
  private final Loop real = new NettyLoop(group.next());
  private final MemoryBus bus = new MemoryBus();
  private final AtomicLong nanos = new AtomicLong();
  private final List<CompletableFuture<Void>> joins = new ArrayList<>();

  /** Its time stands still unless pushed, and it waits a millisecond whatever it is asked. */
  private final Loop loop =
      new Loop() {
        @Override
        public void execute(Runnable task) {
          real.execute(task);
        }

        @Override
        public Timer schedule(long delayMs, Runnable task) {
          return real.schedule(1, task);
        }

        @Override
        public Timer every(long periodMs, Runnable task) {
          return real.every(1, task);
        }

        @Override
        public long nanoTime() {
          return nanos.get();
        }

        @Override
        public boolean isCurrent() {
          return real.isCurrent();
        }
      };

  @AfterEach
  void stopLoop() {
    group.shutdownGracefully(0, 0, TimeUnit.SECONDS);
  }

  private Clock join(long wallMs) {
    SyncedClock clock = new SyncedClock(nanos::get, wallMs);
    joins.add(new ClockSync(loop, bus.connect(loop), clock, joins.size()).start());
    return clock;
  }

  @Test
  void newcomersAdoptTheWorldsTimeBeforeTheyJoin() {
    Clock world = join(100 * MINUTE_MS);
    joins.get(0).join();
    nanos.addAndGet(TimeUnit.MINUTES.toNanos(1));
    Clock ahead = join(106 * MINUTE_MS);
    joins.get(1).join();
    assertThat(ahead.nowMs()).isEqualTo(101 * MINUTE_MS);
    nanos.addAndGet(TimeUnit.MINUTES.toNanos(1));
    Clock behind = join(5 * MINUTE_MS);
    joins.get(2).join();
    assertThat(List.of(world.nowMs(), ahead.nowMs(), behind.nowMs())).containsOnly(102 * MINUTE_MS);
  }

  @Test
  void thoseWhoStartTogetherAgreeOnTheLatestClock() {
    List<Clock> clocks =
        List.of(join(100 * MINUTE_MS), join(105 * MINUTE_MS), join(95 * MINUTE_MS));
    await()
        .untilAsserted(
            () -> assertThat(clocks).extracting(Clock::nowMs).containsOnly(105 * MINUTE_MS));
  }
}
