package multiverse.simpleclient.agents;

import com.google.protobuf.InvalidProtocolBufferException;
import java.util.Base64;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import multiverse.protocol.Datum;
import multiverse.simpleclient.agents.Messages.Answer;
import multiverse.simpleclient.agents.Messages.Call;
import multiverse.simpleclient.agents.Messages.Verb;
import multiverse.simpleclient.bot.BotException;
import multiverse.simpleclient.scenario.Coordinator;
import org.jspecify.annotations.Nullable;

/**
 * An agent's way to the run's tickets and turns, which the leader's {@link LeaderCoordinator}
 * keeps.
 */
final class SharedCoordinator implements Coordinator {
  /** The leader's answer may take this much longer than the wait that was asked for. */
  static final long ANSWER_MS = 30_000;

  private static final int MAX_TICKET_BYTES = 256 * 1024;

  private final Function<Call, CompletableFuture<Answer>> desk;
  private final int agent;

  SharedCoordinator(Function<Call, CompletableFuture<Answer>> desk, int agent) {
    this.desk = desk;
    this.agent = agent;
  }

  @Override
  public CompletableFuture<@Nullable Void> place(String queue, long owner, Datum ticket) {
    if (ticket.getSerializedSize() > MAX_TICKET_BYTES) {
      return CompletableFuture.failedFuture(
          new BotException("a ticket between agents has at most " + MAX_TICKET_BYTES + " bytes"));
    }
    return call(new Call(
            Verb.PLACE,
            "",
            queue,
            inRun(owner),
            Base64.getEncoder().encodeToString(ticket.toByteArray()),
            0))
        .thenAccept(answer -> {});
  }

  @Override
  public CompletableFuture<Datum> take(String queue, long owner, long timeoutMs) {
    String id = UUID.randomUUID().toString();
    CompletableFuture<Datum> taken = new CompletableFuture<>();
    call(new Call(Verb.TAKE, id, queue, inRun(owner), "", timeoutMs))
        .whenComplete(
            (answer, failure) -> {
              if (failure != null) {
                taken.completeExceptionally(BotException.unwrap(failure));
              } else if (!taken.complete(decode(answer.ticket()))) {
                // The ticket was on its way when the taker gave up.
                call(new Call(Verb.PLACE, "", queue, answer.number(), answer.ticket(), 0));
              }
            });
    taken.whenComplete(
        (ticket, failure) -> {
          if (taken.isCancelled()) {
            call(new Call(Verb.CANCEL, id, queue, 0, "", 0));
          }
        });
    return taken;
  }

  @Override
  public CompletableFuture<Long> nextTurn(String name) {
    return call(new Call(Verb.TURN, "", name, 0, "", 0)).thenApply(Answer::number);
  }

  static int agentOf(long owner) {
    return Math.floorMod(owner, Leader.MAX_AGENTS);
  }

  private long inRun(long owner) {
    return owner * Leader.MAX_AGENTS + agent;
  }

  private CompletableFuture<Answer> call(Call call) {
    return desk.apply(call)
        .handle(
            (answer, failure) -> {
              if (failure != null) {
                throw new BotException("the run's leader does not answer");
              }
              if (answer.error() != null) {
                throw answer.timedOut()
                    ? new BotException.Timeout(answer.error())
                    : new BotException(answer.error());
              }
              return answer;
            });
  }

  private static Datum decode(String ticket) {
    try {
      return Datum.parseFrom(Base64.getDecoder().decode(ticket));
    } catch (InvalidProtocolBufferException e) {
      throw new BotException("a ticket is malformed: " + e.getMessage());
    }
  }
}
