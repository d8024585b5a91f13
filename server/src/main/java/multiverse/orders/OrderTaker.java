package multiverse.orders;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import multiverse.messages.Obedience;
import multiverse.messages.Order;

/** A part of a process that has a share in some of an operator's orders. */
public interface OrderTaker {
  /** The most players that an answer lists, which keeps it within a bus message. */
  int MAX_PLAYERS = 1000;

  /** How long a taker may wait for something else, and still be heard when it gives up. */
  long PATIENCE_MS = Orders.TIMEOUT_MS / 2;

  /** Any thread may call it. An order that is not this part's business gets an empty answer. */
  CompletableFuture<Obedience> obey(Order order);

  /** Has them all obey side by side, and merges their answers. */
  static CompletableFuture<Obedience> obeyAll(List<? extends OrderTaker> takers, Order order) {
    return takers.stream()
        .map(taker -> taker.obey(order))
        .reduce(
            CompletableFuture.completedFuture(Obedience.getDefaultInstance()),
            (first, second) -> first.thenCombine(second, OrderTaker::merge));
  }

  private static Obedience merge(Obedience first, Obedience second) {
    Obedience.Builder both = first.toBuilder().mergeFrom(second);
    List<Obedience.Player> kept = both.getPlayersList().stream().limit(MAX_PLAYERS).toList();
    return both.clearPlayers().addAllPlayers(kept).build();
  }
}
