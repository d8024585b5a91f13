package multiverse.app.simulation;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** A process and its first loop, which can be paused and killed. */
public final class SimProcess extends SimLoop {
  /** Partitions: the process runs on, but cannot reach the bus, or the database. */
  public boolean cutFromBus;

  public boolean cutFromStore;

  private final ArrayDeque<Runnable> held = new ArrayDeque<>();
  private final List<Runnable> onKill = new ArrayList<>();
  private boolean paused;
  private boolean dead;

  public SimProcess(Timeline time) {
    super(time);
  }

  /** Another thread of this process, which pauses and dies with it. */
  SimLoop newLoop() {
    return new SimLoop(time) {
      @Override
      void dispatch(Runnable task) {
        SimProcess.this.dispatch(task);
      }
    };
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

  @Override
  void dispatch(Runnable task) {
    if (paused) {
      held.add(task);
    } else if (!dead) {
      task.run();
    }
  }
}
