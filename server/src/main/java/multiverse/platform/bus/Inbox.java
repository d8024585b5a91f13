package multiverse.platform.bus;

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

  /** After this many, the loop's sockets and timers get a turn. */
  private static final int DELIVERIES_PER_TURN = 256;

  /** A turn grows with the backlog, so that busy sockets cannot crowd the bus out. */
  private static final int MAX_TURNS_BEHIND = 16;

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
      loop.execute(this::takeTurn);
    }
    return true;
  }

  int size() {
    return size.get();
  }

  private void takeTurn() {
    int count = Math.min(size.get(), Math.max(DELIVERIES_PER_TURN, size.get() / MAX_TURNS_BEHIND));
    for (int i = 0; i < count; i++) {
      try {
        deliveries.remove().run();
      } catch (RuntimeException | Error e) {
        OutOfMemory.exitIfCause(e);
        LOG.error("A message could not be handled", e);
      }
    }
    if (size.addAndGet(-count) > 0) {
      loop.executeAfterOthers(this::takeTurn);
    }
  }
}
