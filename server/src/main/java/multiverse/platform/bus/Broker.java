package multiverse.platform.bus;

import com.google.common.collect.ImmutableList;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import multiverse.metrics.Metric;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/**
 * A process's end of the bus: it hands each message to the subscribers on this process's loops.
 * Subclasses carry messages from publishers to {@link #deliver}. Thread-safe.
 */
public abstract class Broker implements AutoCloseable {
  private static final Logger LOG = LogManager.getLogger(Broker.class);

  private final Map<String, List<Subscriber<?>>> subscribers = new ConcurrentHashMap<>();
  private final List<Inbox> inboxes = new CopyOnWriteArrayList<>();
  @Metric private final LongAdder published = new LongAdder();

  /** Counted once for each subscriber. */
  @Metric private final LongAdder delivered = new LongAdder();

  private final AtomicLong dropped = new AtomicLong();

  // Payload bytes. They stay zero in memory, where nothing is serialised.
  @Metric final LongAdder bytesSent = new LongAdder();
  @Metric final LongAdder bytesReceived = new LongAdder();

  Broker() {}

  /** A connection that delivers on this loop. */
  public final Bus connect(OwnerThread loop) {
    Inbox inbox = new Inbox(loop);
    inboxes.add(inbox);
    return new Bus() {
      @Override
      public <M extends MessageLite> void publish(Topic<M> topic, M message) {
        loop.assertCurrent();
        published.increment();
        carry(topic.subject(), message);
      }

      @Override
      public <M extends MessageLite> Subscription subscribe(Topic<M> topic, Consumer<M> handler) {
        loop.assertCurrent();
        Subscriber<M> subscriber = new Subscriber<>(topic, handler, inbox);
        add(subscriber);
        return subscriber;
      }
    };
  }

  /** Gives what was published a moment to leave the process. */
  @Override
  public void close() {}

  @Metric
  public abstract boolean isConnected();

  /** Must not block. */
  abstract void carry(String subject, MessageLite message);

  /** A subject got its first subscriber, or lost its last. Must not block. */
  void onInterest(String subject, boolean wanted) {}

  final void deliver(String subject, MessageLite message) {
    for (Subscriber<?> subscriber : subscribers.getOrDefault(subject, List.of())) {
      if (subscriber.inbox.offer(() -> subscriber.handle(message))) {
        delivered.increment();
      } else {
        countDrop(subject, "a role's queue is full");
      }
    }
  }

  /** Null if nothing here subscribes to the subject. */
  final @Nullable Parser<? extends MessageLite> parserOf(String subject) {
    List<Subscriber<?>> current = subscribers.get(subject);
    return current == null ? null : current.get(0).topic.parser();
  }

  final void countDrop(String subject, String cause) {
    long count = dropped.incrementAndGet();
    if (Long.bitCount(count) == 1) {
      LOG.warn("Dropped a message on {} ({} so far): {}", subject, count, cause);
    }
  }

  private void add(Subscriber<?> subscriber) {
    subscribers.compute(
        subscriber.topic.subject(),
        (subject, others) -> {
          if (others == null) {
            onInterest(subject, true);
            return List.of(subscriber);
          }
          return ImmutableList.<Subscriber<?>>builder().addAll(others).add(subscriber).build();
        });
  }

  private void remove(Subscriber<?> subscriber) {
    subscribers.computeIfPresent(
        subscriber.topic.subject(),
        (subject, all) -> {
          List<Subscriber<?>> others =
              all.stream().filter(other -> !other.equals(subscriber)).toList();
          if (others.isEmpty()) {
            onInterest(subject, false);
            return null;
          }
          return others;
        });
  }

  /** Messages lost in this process, to a full queue or a broken connection. */
  @Metric
  public long getDropped() {
    return dropped.get();
  }

  /** Messages that wait for the roles' loops. */
  @Metric
  public int getQueueDepth() {
    return inboxes.stream().mapToInt(Inbox::size).sum();
  }

  /** Subjects that have a subscriber. */
  @Metric
  public int getSubjects() {
    return subscribers.size();
  }

  private final class Subscriber<M extends MessageLite> implements Bus.Subscription {
    private final Topic<M> topic;
    private final Consumer<M> handler;
    private final Inbox inbox;
    private boolean cancelled;

    Subscriber(Topic<M> topic, Consumer<M> handler, Inbox inbox) {
      this.topic = topic;
      this.handler = handler;
      this.inbox = inbox;
    }

    @SuppressWarnings("unchecked") // A subject carries one type of message.
    void handle(MessageLite message) {
      if (!cancelled) {
        handler.accept((M) message);
      }
    }

    @Override
    public void cancel() {
      cancelled = true;
      remove(this);
    }
  }
}
