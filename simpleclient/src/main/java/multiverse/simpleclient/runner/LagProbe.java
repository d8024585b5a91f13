package multiverse.simpleclient.runner;

import java.util.concurrent.TimeUnit;
import multiverse.simpleclient.bot.BotLoop;
import multiverse.simpleclient.checker.GroundTruth;
import multiverse.simpleclient.measure.Names;

/** Measures how late a loop runs, which tells the bots' own slowness from the server's. */
final class LagProbe {
  static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final BotLoop loop;
  private final GroundTruth groundTruth;
  private long dueNanos = System.nanoTime();

  LagProbe(BotLoop loop, GroundTruth groundTruth) {
    this.loop = loop;
    this.groundTruth = groundTruth;
  }

  /** A stall counts once for each interval that it covers, so percentiles are shares of time. */
  void probe() {
    long nowNanos = System.nanoTime();
    groundTruth.noteLag(loop, TimeUnit.NANOSECONDS.toMillis(nowNanos - dueNanos));
    for (; dueNanos <= nowNanos; dueNanos += INTERVAL_NANOS) {
      loop.meter().sample().time(Names.LAG, nowNanos - dueNanos);
    }
    loop.at(dueNanos, this::probe);
  }
}
