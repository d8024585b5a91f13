package multiverse.platform.bus;

import com.google.common.primitives.Longs;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import multiverse.platform.heap.OutOfMemory;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Deliveries on their way to one loop, which a burst wakes once. Thread-safe. */
final class Inbox {
  static final int CAPACITY = 100_000;

  private static final Logger LOG = LogManager.getLogger(Inbox.class);

  /** After this long, the loop's sockets and timers get a turn. */
  private static final long MIN_TURN_NS = 5_000_000;

  private static final long MAX_TURN_NS = 50_000_000;

  private final OwnerThread loop;
  private final Queue<Runnable> deliveries = new ConcurrentLinkedQueue<>();
  private final AtomicInteger size = new AtomicInteger();

  Inbox(OwnerThread loop) {
    this.loop = loop;
  }

  /** Returns false if the inbox is full. */
  boolean offer(Runnable delivery) {
    if (size.get() >= CAPACITY) {
      return false;
    }
    deliveries.add(delivery);
    if (size.getAndIncrement() == 0) {
      loop.execute(() -> takeTurn(MIN_TURN_NS));
    }
    return true;
  }

  int size() {
    return size.get();
  }

  private void takeTurn(long turnNs) {
    long startNs = System.nanoTime();
    int waiting = size.get();
    int count = 0;
    do {
      count++;
      try {
        deliveries.remove().run();
      } catch (RuntimeException | Error e) {
        OutOfMemory.exitIfCause(e);
        LOG.error("A message could not be handled", e);
      }
    } while (count < waiting && System.nanoTime() - startNs < turnNs);
    if (size.addAndGet(-count) > 0) {
      long endNs = System.nanoTime();
      // The next turn is as long as the others' was, so that busy sockets cannot crowd the bus out.
      loop.executeAfterOthers(
          () ->
              takeTurn(
                  Longs.constrainToRange(System.nanoTime() - endNs, MIN_TURN_NS, MAX_TURN_NS)));
    }
  }
}
