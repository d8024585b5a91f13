package multiverse.simpleclient.runner;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import multiverse.simpleclient.bot.BotLoop;

/** Starts and stops copies of a load, to follow the number wanted. For the run's thread. */
final class Copies {
  /** Enough logins at once to keep a server busy, and too few to time out in its queue. */
  static final int MAX_STARTING = 200;

  /** A rate that has fallen behind catches up by no more than this. */
  private static final long MAX_CATCH_UP_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Running(Load.Copy copy, BotLoop loop) {}

  private final Load load;
  private final List<BotLoop> loops;
  private final RunBots runBots;
  private final long startIntervalNanos;
  private final List<Running> running = new ArrayList<>();
  private final AtomicInteger starting = new AtomicInteger();
  private final Set<Running> unfinished = ConcurrentHashMap.newKeySet();
  private int mostWanted;
  private int mostStarted;

  /** Sums over the calls of {@link #adjustTo}, which come at a steady rate. */
  private long wantedSum;

  private long finishedSum;
  private long nextStartNanos = System.nanoTime();

  Copies(Load load, List<BotLoop> loops, RunBots runBots, double startsPerS) {
    this.load = load;
    this.loops = loops;
    this.runBots = runBots;
    startIntervalNanos = (long) (1e9 / startsPerS);
  }

  void adjustTo(int wanted) {
    long nowNanos = System.nanoTime();
    while (running.size() < wanted && starting.get() < MAX_STARTING && nextStartNanos <= nowNanos) {
      nextStartNanos = Math.max(nextStartNanos, nowNanos - MAX_CATCH_UP_NANOS) + startIntervalNanos;
      startOne();
    }
    mostWanted = Math.max(mostWanted, wanted);
    mostStarted = Math.max(mostStarted, running.size());
    wantedSum += wanted;
    finishedSum += Math.max(0, running.size() - unfinished.size());
    if (running.size() >= wanted) {
      nextStartNanos = Math.max(nextStartNanos, nowNanos);
    }
    while (running.size() > wanted) {
      Running newest = running.remove(running.size() - 1);
      // A login that is broken off would hide that the server never let the bot in.
      newest
          .copy
          .ready()
          .thenRunAsync(
              () -> {
                newest.copy.halt();
                newest.copy.leave();
              },
              newest.loop);
    }
  }

  /** Completes when every loop has halted its copies. */
  CompletableFuture<?> haltAll() {
    running.forEach(each -> each.loop.execute(each.copy::halt));
    return caughtUp();
  }

  /** Completes when every loop has given up the copies that have yet to leave. */
  CompletableFuture<?> abandonAll() {
    unfinished.forEach(each -> each.loop.execute(each.copy::abandon));
    return caughtUp();
  }

  /** Completes when every loop has done what it was given so far. */
  CompletableFuture<?> caughtUp() {
    return CompletableFuture.allOf(
        loops.stream().map(loop -> loop.call(() -> loop)).toArray(CompletableFuture<?>[]::new));
  }

  /** Tells some more to leave: so many that their logouts do not time out behind each other. */
  void dismissSome() {
    while (!running.isEmpty() && unfinished.size() - running.size() < MAX_STARTING) {
      Running newest = running.remove(running.size() - 1);
      newest.loop.execute(newest.copy::leave);
    }
  }

  int started() {
    return running.size();
  }

  int mostWanted() {
    return mostWanted;
  }

  int mostStarted() {
    return mostStarted;
  }

  /** Over the whole run, the share of the copies wanted that had finished by themselves. */
  double finishedShare() {
    return (double) finishedSum / Math.max(1, wantedSum);
  }

  boolean areReady() {
    return starting.get() == 0;
  }

  int unfinished() {
    return unfinished.size();
  }

  private void startOne() {
    BotLoop loop = loops.get(running.size() % loops.size());
    Load.Copy copy = load.copy(running.size(), loop, runBots);
    Running started = new Running(copy, loop);
    running.add(started);
    starting.incrementAndGet();
    unfinished.add(started);
    copy.ready().thenRun(starting::decrementAndGet);
    copy.done().thenRun(() -> unfinished.remove(started));
    loop.execute(copy::start);
  }
}
