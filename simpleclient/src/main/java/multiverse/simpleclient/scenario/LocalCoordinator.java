package multiverse.simpleclient.scenario;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import multiverse.protocol.Datum;
import multiverse.simpleclient.bot.BotException;
import multiverse.simpleclient.bot.BotLoop;
import org.jspecify.annotations.Nullable;

/** Tickets and turns for the scenarios of one process. */
public final class LocalCoordinator implements Coordinator {
  private record Placed(long owner, Datum ticket) {}

  private record Taker(long owner, CompletableFuture<Datum> ticket) {}

  private final Map<String, Deque<Placed>> placed = new HashMap<>();
  private final Map<String, Set<Taker>> takers = new HashMap<>();
  private final Map<String, Long> turns = new HashMap<>();
  private int tickets;

  @Override
  public synchronized CompletableFuture<@Nullable Void> place(
      String queue, long owner, Datum ticket) {
    for (Taker taker : takers.getOrDefault(queue, Set.of())) {
      // Completing a taker removes it from this set, so the loop must end with it.
      if (taker.owner != owner && taker.ticket.complete(ticket)) {
        return CompletableFuture.completedFuture(null);
      }
    }
    if (tickets == MAX_TICKETS) {
      return CompletableFuture.failedFuture(
          new BotException(MAX_TICKETS + " tickets are waiting to be taken already"));
    }
    tickets++;
    placed.computeIfAbsent(queue, unused -> new ArrayDeque<>()).addLast(new Placed(owner, ticket));
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public synchronized CompletableFuture<Datum> take(String queue, long owner, long timeoutMs) {
    Deque<Placed> waiting = placed.getOrDefault(queue, new ArrayDeque<>(0));
    Optional<Placed> oldest = waiting.stream().filter(ticket -> ticket.owner != owner).findFirst();
    if (oldest.isPresent()) {
      waiting.remove(oldest.get());
      tickets--;
      if (waiting.isEmpty()) {
        placed.remove(queue);
      }
      return CompletableFuture.completedFuture(oldest.get().ticket);
    }
    Taker taker = new Taker(owner, new CompletableFuture<>());
    takers.computeIfAbsent(queue, unused -> new LinkedHashSet<>()).add(taker);
    taker.ticket.whenComplete((ticket, failure) -> forget(queue, taker));
    taker
        .ticket
        .copy()
        .orTimeout(timeoutMs, TimeUnit.MILLISECONDS)
        .whenComplete(
            (ticket, failure) -> {
              if (failure != null) {
                taker.ticket.completeExceptionally(
                    new BotException.Timeout(
                        "no ticket in \"" + queue + "\" within " + BotLoop.seconds(timeoutMs)));
              }
            });
    return taker.ticket;
  }

  @Override
  public synchronized CompletableFuture<Long> nextTurn(String name) {
    if (turns.size() == MAX_NAMES && !turns.containsKey(name)) {
      return CompletableFuture.failedFuture(
          new BotException("a run has at most " + MAX_NAMES + " different lists of roles"));
    }
    return CompletableFuture.completedFuture(turns.merge(name, 1L, Long::sum) - 1);
  }

  private synchronized void forget(String queue, Taker taker) {
    takers.computeIfPresent(
        queue, (name, waiting) -> waiting.remove(taker) && waiting.isEmpty() ? null : waiting);
  }
}
