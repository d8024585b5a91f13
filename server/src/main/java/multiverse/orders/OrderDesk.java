package multiverse.orders;

import com.google.common.base.Throwables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import multiverse.bus.Bus;
import multiverse.messages.Obedience;
import multiverse.messages.Order;
import multiverse.runtime.Loop;
import multiverse.time.Clock;

/** Carries out each order that is for this process once, and answers as often as it is asked. */
public final class OrderDesk {
  private static final long MEMORY_MS = 2 * Orders.TIMEOUT_MS;

  private final String process;
  private final Loop loop;
  private final Bus bus;
  private final Clock clock;
  private final List<OrderTaker> takers;
  private final Map<Long, CompletableFuture<Obedience>> answersById = new HashMap<>();

  public OrderDesk(String process, Loop loop, Bus bus, Clock clock, List<OrderTaker> takers) {
    this.process = process;
    this.loop = loop;
    this.bus = bus;
    this.clock = clock;
    this.takers = takers;
  }

  /** Any thread may call it. */
  public void open() {
    loop.execute(() -> bus.subscribe(Orders.ORDERS, this::onOrder));
  }

  private void onOrder(Order order) {
    if (!order.getProcess().isEmpty() && !order.getProcess().equals(process)) {
      return;
    }
    CompletableFuture<Obedience> known = answersById.get(order.getId());
    if (known == null) {
      CompletableFuture<Obedience> answer = carryOut(order);
      answersById.put(order.getId(), answer);
      // Asking again does no harm, so such an answer, which may be long, is not kept.
      boolean onlyAsks = order.hasWho() || order.hasStats();
      var unused =
          answer.thenAcceptAsync(
              done -> {
                bus.publish(Orders.ANSWERS, done);
                loop.schedule(onlyAsks ? 0 : MEMORY_MS, () -> answersById.remove(order.getId()));
              },
              loop);
    } else if (known.isDone()) {
      bus.publish(Orders.ANSWERS, known.join());
    }
  }

  private CompletableFuture<Obedience> carryOut(Order order) {
    return OrderTaker.obeyAll(takers, order)
        .exceptionally(
            failure ->
                Obedience.newBuilder()
                    .setError(Throwables.getRootCause(failure).toString())
                    .build())
        .thenApply(
            done ->
                done.toBuilder()
                    .setId(order.getId())
                    .setProcess(process)
                    .setTimeMs(clock.nowMs())
                    .build());
  }
}
