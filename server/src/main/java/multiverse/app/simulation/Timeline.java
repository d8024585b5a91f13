package multiverse.app.simulation;

import java.util.PriorityQueue;
import multiverse.platform.role.Loop;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;

/** Simulated time: every loop, link and store call of a world runs here, on one thread. */
public final class Timeline implements Clock {
  private record Event(long atMs, long order, Runnable action) {}

  /** Null between the tasks of loops. */
  @Nullable Loop runningLoop;

  private final PriorityQueue<Event> events =
      new PriorityQueue<>(
          (a, b) ->
              a.atMs != b.atMs ? Long.compare(a.atMs, b.atMs) : Long.compare(a.order, b.order));
  private long nowMs;
  private long scheduled;

  Timeline(long startMs) {
    nowMs = startMs;
  }

  @Override
  public long nowMs() {
    return nowMs;
  }

  public void at(long timeMs, Runnable action) {
    events.add(new Event(Math.max(timeMs, nowMs), scheduled++, action));
  }

  public void after(long delayMs, Runnable action) {
    at(nowMs + delayMs, action);
  }

  void run(long durationMs) {
    long endMs = nowMs + durationMs;
    while (!events.isEmpty() && events.element().atMs <= endMs) {
      Event event = events.remove();
      nowMs = event.atMs;
      event.action.run();
    }
    nowMs = endMs;
  }
}
