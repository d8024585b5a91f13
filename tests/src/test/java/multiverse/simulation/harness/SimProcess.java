package multiverse.simulation.harness;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import multiverse.platform.role.Loop;

/** A process's loop, which can be paused and killed. An exception in a task fails the test. */
public final class SimProcess implements Loop {
  /** Partitions: the process runs on, but cannot reach the bus, or the database. */
  public boolean cutFromBus;

  public boolean cutFromStore;

  private final Timeline time;
  private final ArrayDeque<Runnable> held = new ArrayDeque<>();
  private final List<Runnable> onKill = new ArrayList<>();
  private boolean paused;
  private boolean dead;

  public SimProcess(Timeline time) {
    this.time = time;
  }

  @Override
  public void execute(Runnable task) {
    time.after(0, () -> run(task));
  }

  @Override
  public Timer schedule(long delayMs, Runnable task) {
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
    return () -> cancelled.set(true);
  }

  @Override
  public Timer every(long periodMs, Runnable task) {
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
    return () -> cancelled.set(true);
  }

  @Override
  public long nanoTime() {
    return time.nowMs() * 1_000_000;
  }

  public void pause() {
    paused = true;
  }

  public void resume() {
    paused = false;
    while (!held.isEmpty() && !dead) {
      held.remove().run();
    }
  }

  public void kill() {
    dead = true;
    onKill.forEach(Runnable::run);
    onKill.clear();
  }

  public boolean isPaused() {
    return paused;
  }

  public boolean isDead() {
    return dead;
  }

  void onKill(Runnable action) {
    onKill.add(action);
  }

  /** Runs something that has arrived for this process, now or when it is resumed. */
  void run(Runnable task) {
    if (paused) {
      held.add(task);
    } else if (!dead) {
      task.run();
    }
  }
}
