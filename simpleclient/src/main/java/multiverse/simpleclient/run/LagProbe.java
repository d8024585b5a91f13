package multiverse.simpleclient.run;

import java.util.concurrent.TimeUnit;
import multiverse.simpleclient.bot.BotLoop;
import multiverse.simpleclient.check.Ledger;
import multiverse.simpleclient.measure.Names;

/** Measures how late a loop runs, which tells the bots' own slowness from the server's. */
final class LagProbe {
  static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  /** A stall this long can make a right view look wrong. */
  private static final long STALL_MS = 400;

  private final BotLoop loop;
  private final Ledger ledger;
  private long dueNanos = System.nanoTime();

  LagProbe(BotLoop loop, Ledger ledger) {
    this.loop = loop;
    this.ledger = ledger;
  }

  /** A stall counts once for each interval that it covers, so percentiles are shares of time. */
  void probe() {
    long nowNanos = System.nanoTime();
    long lateMs = TimeUnit.NANOSECONDS.toMillis(nowNanos - dueNanos);
    if (lateMs > STALL_MS) {
      ledger.excuse(loop.nowMs() - lateMs, loop.nowMs() + STALL_MS);
    }
    for (; dueNanos <= nowNanos; dueNanos += INTERVAL_NANOS) {
      loop.meter().sample().time(Names.LAG, nowNanos - dueNanos);
    }
    loop.at(dueNanos, this::probe);
  }
}
