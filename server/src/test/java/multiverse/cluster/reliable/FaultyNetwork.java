package multiverse.cluster.reliable;

import io.netty.channel.embedded.EmbeddedChannel;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import multiverse.edge.transport.NettyLoop;
import multiverse.platform.role.Loop;

/** Loses, repeats, delays and reorders deliveries, on a loop whose time the test advances. */
final class FaultyNetwork {
  private static final int MAX_DELAY_MS = 200;
  private static final int STEP_MS = 10;

  private final EmbeddedChannel time = new EmbeddedChannel();
  private final int lossPercent;

  final Loop loop = new NettyLoop(time.eventLoop());
  private final Random random;

  FaultyNetwork(long seed, int lossPercent) {
    random = new Random(seed);
    this.lossPercent = lossPercent;
    time.freezeTime();
  }

  void send(Runnable delivery) {
    for (int copies = random.nextInt(5) == 0 ? 2 : 1; copies > 0; copies--) {
      if (random.nextInt(100) >= lossPercent) {
        loop.schedule(random.nextInt(MAX_DELAY_MS), delivery);
      }
    }
  }

  void run(long durationMs) {
    for (long ranMs = 0; ranMs < durationMs; ranMs += STEP_MS) {
      time.advanceTimeBy(STEP_MS, TimeUnit.MILLISECONDS);
      time.runPendingTasks();
    }
  }

  boolean hasTimers() {
    return time.runScheduledPendingTasks() >= 0;
  }
}
