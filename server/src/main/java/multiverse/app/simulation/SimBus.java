package multiverse.app.simulation;

import com.google.protobuf.MessageLite;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import multiverse.platform.bus.Bus;
import multiverse.platform.bus.Topic;

/**
 * A bus that delays and loses messages, and keeps order only between one publisher and one
 * subscriber.
 */
public final class SimBus {
  private record Subscriber(Connection connection, Consumer<Object> handler) {}

  public double lossRate;
  public int minDelayMs;
  public int maxDelayMs = 1;
  public boolean down;

  /** Sees every message as it is published. */
  public BiConsumer<Topic<?>, MessageLite> tap = (topic, message) -> {};

  private final Timeline time;
  private final RandomGenerator random;
  private final Map<String, Set<Subscriber>> subscribers = new HashMap<>();

  SimBus(Timeline time, RandomGenerator random) {
    this.time = time;
    this.random = random;
  }

  public Bus connect(SimProcess process) {
    return connect(process, process);
  }

  Bus connect(SimProcess process, SimLoop loop) {
    return new Connection(process, loop);
  }

  public int subscriptionCount() {
    return subscribers.values().stream().mapToInt(Set::size).sum();
  }

  private final class Connection implements Bus {
    private final SimProcess process;
    private final SimLoop loop;
    private final Map<Connection, Long> lastArrivalMs = new HashMap<>();

    Connection(SimProcess process, SimLoop loop) {
      this.loop = loop;
      this.process = process;
    }

    @Override
    public <M extends MessageLite> void publish(Topic<M> topic, M message) {
      loop.assertCurrent();
      tap.accept(topic, message);
      Set<Subscriber> listening = subscribers.getOrDefault(topic.subject(), Set.of());
      for (Subscriber subscriber : listening) {
        if (!down
            && !process.cutFromBus
            && !subscriber.connection.process.cutFromBus
            && random.nextDouble() >= lossRate) {
          long arrivalMs =
              lastArrivalMs.merge(
                  subscriber.connection,
                  time.nowMs() + minDelayMs + random.nextInt(maxDelayMs - minDelayMs + 1),
                  Math::max);
          time.at(
              arrivalMs,
              () ->
                  subscriber.connection.loop.run(
                      () -> {
                        if (listening.contains(subscriber)) {
                          subscriber.handler.accept(message);
                        }
                      }));
        }
      }
    }

    @Override
    @SuppressWarnings("unchecked")
    public <M extends MessageLite> Subscription subscribe(Topic<M> topic, Consumer<M> handler) {
      loop.assertCurrent();
      Subscriber subscriber = new Subscriber(this, message -> handler.accept((M) message));
      Set<Subscriber> listening =
          subscribers.computeIfAbsent(topic.subject(), unused -> new LinkedHashSet<>());
      listening.add(subscriber);
      return () -> listening.remove(subscriber);
    }
  }
}
