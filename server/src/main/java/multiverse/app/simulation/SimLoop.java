package multiverse.app.simulation;

import java.util.concurrent.atomic.AtomicBoolean;
import multiverse.platform.role.Loop;

/** One simulated thread. An exception in a task reaches whoever runs the timeline. */
abstract class SimLoop implements Loop {
  final Timeline time;

  SimLoop(Timeline time) {
    this.time = time;
  }

  @Override
  public void execute(Runnable task) {
    time.after(0, () -> run(task));
  }

  @Override
  public Timer schedule(long delayMs, Runnable task) {
    assertCurrent();
    AtomicBoolean cancelled = new AtomicBoolean();
    time.after(
        delayMs,
        () ->
            run(
                () -> {
                  if (!cancelled.get()) {
                    task.run();
                  }
                }));
    return timer(cancelled);
  }

  @Override
  public Timer every(long periodMs, Runnable task) {
    assertCurrent();
    AtomicBoolean cancelled = new AtomicBoolean();
    schedule(
        periodMs,
        new Runnable() {
          @Override
          public void run() {
            if (!cancelled.get()) {
              task.run();
              schedule(periodMs, this);
            }
          }
        });
    return timer(cancelled);
  }

  @Override
  public long nanoTime() {
    return time.nowMs() * 1_000_000;
  }

  /** Whoever runs the timeline is on no loop, and may touch any role. */
  @Override
  public boolean isCurrent() {
    return time.runningLoop == null || time.runningLoop.equals(this);
  }

  /** Runs something that has arrived for this loop, now or when its process is resumed. */
  void run(Runnable task) {
    dispatch(
        () -> {
          Loop outer = time.runningLoop;
          time.runningLoop = this;
          try {
            task.run();
          } finally {
            time.runningLoop = outer;
          }
        });
  }

  /** Runs the task, holds it or drops it, as the state of the process requires. */
  abstract void dispatch(Runnable task);

  private Timer timer(AtomicBoolean cancelled) {
    return () -> {
      assertCurrent();
      cancelled.set(true);
    };
  }
}
