package multiverse.simpleclient.bot;

import io.netty.channel.EventLoop;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import multiverse.simpleclient.bot.map.MapIndexBuilder;
import multiverse.simpleclient.bot.map.MapIndexes;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.measure.Meter;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/**
 * One thread, with what its bots share. Only {@link #execute} and {@link #call} are for other
 * threads.
 */
public final class BotLoop implements Executor {
  private static final Logger LOG = LogManager.getLogger();

  final EventLoop thread;
  final BotOptions options;
  final WorldTime time;
  final MapIndexes mapIndexes;

  private final Meter meter;
  private volatile boolean closing;
  private boolean runsDueTask;
  private long dueNanos;

  BotLoop(EventLoop thread, BotOptions options, WorldTime time, MapIndexBuilder mapIndexBuilder) {
    this.thread = thread;
    this.options = options;
    this.time = time;
    mapIndexes = new MapIndexes(mapIndexBuilder, thread);
    meter = new Meter(options.observers);
  }

  public Meter meter() {
    return meter;
  }

  /** The world's time. */
  public long nowMs() {
    return time.nowMs();
  }

  public boolean isCurrent() {
    return thread.inEventLoop();
  }

  @Override
  public void execute(Runnable task) {
    try {
      thread.execute(task);
    } catch (RejectedExecutionException closed) {
      LOG.debug("dropped a task for bots that have been closed");
    }
  }

  public <T> CompletableFuture<T> call(Supplier<T> task) {
    return isCurrent()
        ? CompletableFuture.completedFuture(task.get())
        : CompletableFuture.supplyAsync(task, thread);
  }

  public Future<?> after(long delayMs, Runnable task) {
    return at(System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(delayMs), task);
  }

  /** Runs the task at that reading of {@link System#nanoTime}, or as soon after as it can. */
  public Future<?> at(long dueNanos, Runnable task) {
    return thread.schedule(
        () -> runAsDue(dueNanos, task), dueNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
  }

  /** Runs the task now. Actions that it starts are timed from when it was due. */
  public void runAsDue(long dueNanos, Runnable task) {
    this.dueNanos = dueNanos;
    runsDueTask = true;
    try {
      task.run();
    } catch (RuntimeException e) {
      LOG.error("a bot's timer failed", e);
      meter.error(new Failure(e.toString(), "", 1, 0, List.of()));
    } finally {
      runsDueTask = false;
    }
  }

  /** When an action that starts now was due. */
  public long dueNanos() {
    return runsDueTask ? dueNanos : System.nanoTime();
  }

  /** Fails the future with a Timeout unless it completes in time, and returns it. */
  public <T> CompletableFuture<T> within(
      long limitMs, String missing, CompletableFuture<T> future) {
    if (!future.isDone()) {
      Future<?> timer =
          after(
              limitMs,
              () ->
                  future.completeExceptionally(
                      new BotException.Timeout(missing + " within " + seconds(limitMs))));
      future.whenComplete((value, failure) -> execute(() -> timer.cancel(false)));
    }
    return future;
  }

  /** For messages. */
  public static String seconds(long ms) {
    return java.math.BigDecimal.valueOf(ms, 3).stripTrailingZeros().toPlainString() + " s";
  }

  void markClosing() {
    closing = true;
  }

  boolean isClosing() {
    return closing;
  }
}
