package multiverse.roles.login;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import multiverse.platform.role.Loop;
import multiverse.protocol.QueuePlace;

/**
 * Attempts wait here, on the loop, and only a few at a time go on to the slow work. Each has a
 * connection of its own, so the limit on connections bounds the queue.
 */
final class AttemptQueue {
  private record Waiting(Attempt attempt, Runnable work) {}

  private final int maxRunning;
  private final AtomicInteger depth;
  private final FairQueue<Waiting> queue = new FairQueue<>();
  private final Set<Attempt> running = new LinkedHashSet<>();
  private int reportedSize;
  private boolean advancing;

  /** {@code depth} counts the attempts that wait, here and in other queues. */
  AttemptQueue(int maxRunning, AtomicInteger depth) {
    this.maxRunning = maxRunning;
    this.depth = depth;
  }

  /** The work must lead to an answer. Cancel the result if the client goes. */
  Loop.Timer add(Attempt attempt, Runnable work) {
    Waiting waiting = new Waiting(attempt, work);
    attempt.afterAnswer(
        () -> {
          running.remove(attempt);
          advance();
        });
    queue.add(attempt.source, waiting);
    advance();
    return () -> {
      queue.remove(attempt.source, waiting);
      advance();
    };
  }

  void tellPlaces() {
    List<Attempt> order = new ArrayList<>(running);
    queue.inOrder().forEach(waiting -> order.add(waiting.attempt));
    for (int i = 0; i < order.size(); i++) {
      order
          .get(i)
          .onWaiting
          .accept(
              QueuePlace.newBuilder()
                  .setPlace(i + 1)
                  .setLength(order.size())
                  .setText("many are signing in")
                  .build());
    }
  }

  /** Work that is refused at once comes back here, and thousands of those must not nest. */
  private void advance() {
    if (advancing) {
      return;
    }
    advancing = true;
    try {
      while (queue.size() > 0 && running.size() < maxRunning) {
        Waiting next = queue.takeNext();
        running.add(next.attempt);
        next.work.run();
      }
    } finally {
      advancing = false;
    }
    depth.addAndGet(queue.size() - reportedSize);
    reportedSize = queue.size();
  }
}
