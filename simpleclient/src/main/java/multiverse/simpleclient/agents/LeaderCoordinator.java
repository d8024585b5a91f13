package multiverse.simpleclient.agents;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumList;
import multiverse.simpleclient.agents.Messages.Answer;
import multiverse.simpleclient.agents.Messages.Call;
import multiverse.simpleclient.bot.BotException;
import multiverse.simpleclient.scenario.Coordinator;
import multiverse.simpleclient.scenario.LocalCoordinator;

/** Keeps a run's tickets and turns, at the leader. Thread-safe. */
final class LeaderCoordinator {
  private static final Answer DONE = new Answer(0, "", null, false);

  private record Taker(int agent, CompletableFuture<Datum> ticket) {}

  private final Coordinator kept = new LocalCoordinator();
  private final Map<String, Taker> takers = new ConcurrentHashMap<>();

  /** Never fails: a failure is an answer too. */
  CompletableFuture<Answer> answer(Call call) {
    CompletableFuture<Answer> answer =
        switch (call.verb()) {
          case PLACE -> place(call);
          case TAKE -> take(call);
          case CANCEL -> cancel(call);
          case TURN ->
              kept.nextTurn(call.name()).thenApply(turn -> new Answer(turn, "", null, false));
        };
    return answer.exceptionally(
        failure ->
            new Answer(
                0,
                "",
                BotException.describe(failure),
                BotException.unwrap(failure) instanceof BotException.Timeout));
  }

  /** A lost agent's scenarios must take no more tickets. */
  void forget(int agent) {
    takers.values().stream()
        .filter(taker -> taker.agent == agent)
        .forEach(taker -> taker.ticket.cancel(false));
  }

  /** A ticket is kept with its owner, under whom a taker that gave up puts it back. */
  private CompletableFuture<Answer> place(Call call) {
    DatumList.Builder pair =
        DatumList.newBuilder()
            .addItems(Datum.newBuilder().setInteger(call.owner()))
            .addItems(Datum.newBuilder().setText(call.ticket()));
    return kept.place(call.name(), call.owner(), Datum.newBuilder().setList(pair).build())
        .thenApply(unused -> DONE);
  }

  private CompletableFuture<Answer> take(Call call) {
    CompletableFuture<Datum> ticket = kept.take(call.name(), call.owner(), call.timeoutMs());
    takers.put(call.id(), new Taker(SharedCoordinator.agentOf(call.owner()), ticket));
    return ticket
        .whenComplete((pair, failure) -> takers.remove(call.id()))
        .thenApply(Datum::getList)
        .thenApply(
            pair ->
                new Answer(pair.getItems(0).getInteger(), pair.getItems(1).getText(), null, false));
  }

  private CompletableFuture<Answer> cancel(Call call) {
    Taker taker = takers.get(call.id());
    if (taker != null) {
      taker.ticket.cancel(false);
    }
    return CompletableFuture.completedFuture(DONE);
  }
}
