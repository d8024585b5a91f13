package multiverse.orders;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import multiverse.bus.Bus;
import multiverse.bus.Topic;
import multiverse.messages.Obedience;
import multiverse.messages.Order;
import multiverse.runtime.Loop;

/** Gives orders, and repeats each until every process has answered. Any thread may call it. */
public final class Orders {
  static final Topic<Order> ORDERS = new Topic<>("orders", Order.parser());
  static final Topic<Obedience> ANSWERS = new Topic<>("orderanswers", Obedience.parser());
  static final long TIMEOUT_MS = 20_000;

  private static final long REPEAT_MS = 500;

  /** By the processes' names. {@code failures} has a line for each that failed or kept silent. */
  public record Answers(List<Obedience> obeyed, List<String> failures) {
    public int count() {
      return obeyed.stream().flatMap(a -> a.getCountsList().stream()).mapToInt(n -> n).sum();
    }
  }

  private final Loop loop;
  private final Bus bus;
  private final RandomGenerator ids;
  private final Supplier<Set<String>> liveProcesses;

  public Orders(Loop loop, Bus bus, RandomGenerator ids, Supplier<Set<String>> liveProcesses) {
    this.loop = loop;
    this.bus = bus;
    this.ids = ids;
    this.liveProcesses = liveProcesses;
  }

  public Set<String> processes() {
    return new TreeSet<>(liveProcesses.get());
  }

  public CompletableFuture<Answers> give(Order.Builder order) {
    return giveAfter(0, order);
  }

  public CompletableFuture<Answers> giveAfter(long delayMs, Order.Builder order) {
    CompletableFuture<Answers> result = new CompletableFuture<>();
    loop.schedule(delayMs, () -> new Round(order.setId(ids.nextLong()).build(), result).start());
    return result;
  }

  private final class Round {
    private final Order order;
    private final CompletableFuture<Answers> result;
    private final Set<String> expected;
    private final Map<String, Obedience> heard = new TreeMap<>();
    private final List<Runnable> cleanUps = new ArrayList<>();

    Round(Order order, CompletableFuture<Answers> result) {
      this.order = order;
      this.result = result;
      expected = order.getProcess().isEmpty() ? processes() : Set.of(order.getProcess());
    }

    void start() {
      cleanUps.add(bus.subscribe(ANSWERS, this::onAnswer)::cancel);
      cleanUps.add(loop.every(REPEAT_MS, this::repeat)::cancel);
      cleanUps.add(loop.schedule(TIMEOUT_MS, this::finish)::cancel);
      bus.publish(ORDERS, order);
    }

    private void onAnswer(Obedience answer) {
      if (answer.getId() == order.getId()) {
        heard.putIfAbsent(answer.getProcess(), answer);
        if (silent().isEmpty()) {
          finish();
        }
      }
    }

    /** A process whose heartbeats have stopped is not worth waiting for. */
    private void repeat() {
      if (silent().stream().anyMatch(liveProcesses.get()::contains)) {
        bus.publish(ORDERS, order);
      } else {
        finish();
      }
    }

    private List<String> silent() {
      return expected.stream().filter(process -> !heard.containsKey(process)).toList();
    }

    private void finish() {
      cleanUps.forEach(Runnable::run);
      List<Obedience> obeyed = new ArrayList<>();
      List<String> failures = new ArrayList<>();
      for (Obedience answer : heard.values()) {
        if (answer.getError().isEmpty()) {
          obeyed.add(answer);
        } else {
          failures.add(answer.getProcess() + " failed: " + answer.getError());
        }
      }
      silent().forEach(process -> failures.add(process + " did not answer"));
      result.complete(new Answers(obeyed, failures));
    }
  }
}
