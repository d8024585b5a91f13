package multiverse.edge.transport;

import io.netty.channel.EventLoop;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import multiverse.platform.heap.OutOfMemory;
import multiverse.platform.role.Loop;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** A role's loop on one of Netty's, so that its sockets and its state share a thread. */
public record NettyLoop(EventLoop eventLoop) implements Loop {
  private static final Logger LOG = LogManager.getLogger(NettyLoop.class);

  @Override
  public void execute(Runnable task) {
    eventLoop.execute(guarded(task));
  }

  /** Netty goes on with tasks for up to a second, if more of them keep coming. */
  @Override
  public void executeAfterOthers(Runnable task) {
    var unused = eventLoop.schedule(guarded(task), 0, TimeUnit.MILLISECONDS);
  }

  @Override
  public Timer schedule(long delayMs, Runnable task) {
    assertCurrent();
    return timer(eventLoop.schedule(guarded(task), delayMs, TimeUnit.MILLISECONDS));
  }

  @Override
  public Timer every(long periodMs, Runnable task) {
    assertCurrent();
    return timer(
        eventLoop.scheduleWithFixedDelay(guarded(task), periodMs, periodMs, TimeUnit.MILLISECONDS));
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public boolean isCurrent() {
    return eventLoop.inEventLoop();
  }

  private Timer timer(Future<?> scheduled) {
    return () -> {
      assertCurrent();
      scheduled.cancel(false);
    };
  }

  /** Netty would keep a scheduled task's failure to itself, and never repeat the task. */
  private static Runnable guarded(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        OutOfMemory.exitIfCause(e);
        LOG.error("A task failed", e);
      }
    };
  }
}
