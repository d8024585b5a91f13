package multiverse.world;

import com.google.common.collect.Maps;
import java.util.function.Consumer;
import multiverse.messages.CallOutcome;
import multiverse.messages.Dossier;
import multiverse.messages.Inquiry;
import multiverse.rules.Trigger;
import multiverse.time.Clock;

/** Runs each call on an entity at most once, by noting it in the dossier that travels with it. */
final class Callee {
  /** Beyond this the entity takes no new call until its callers have heard their answers. */
  private static final int MAX_NOTED_BYTES = 64 * 1024;

  private static final CallOutcome INTERRUPTED =
      HookRunner.refusal("A world manager failed while the call was running");

  private final Clock clock;
  private final Population population;
  private final HookRunner runner;

  Callee(Clock clock, Population population, HookRunner runner) {
    this.clock = clock;
    this.population = population;
    this.runner = runner;
  }

  /** An outcome without a body makes the caller ask again. */
  void take(Entity entity, Inquiry inquiry, Consumer<CallOutcome> reply) {
    Dossier.Caller caller =
        entity.dossier.getCallersOrDefault(inquiry.getAsker(), Dossier.Caller.getDefaultInstance());
    CallOutcome earlier = caller.getOutcomesMap().get(inquiry.getId());
    if (earlier != null) {
      if (earlier.getBodyCase() != CallOutcome.BodyCase.BODY_NOT_SET) {
        replyWhenConfirmed(entity, () -> reply.accept(earlier));
      } else {
        reply.accept(entity.runs.all.isEmpty() ? INTERRUPTED : earlier);
      }
      return;
    }
    if (inquiry.getId() < caller.getOldestOpen()) {
      return;
    }
    Dossier noted = note(entity.dossier, inquiry, CallOutcome.getDefaultInstance());
    if (noted.getCallersMap().values().stream().mapToInt(Dossier.Caller::getSerializedSize).sum()
        > MAX_NOTED_BYTES) {
      reply.accept(CallOutcome.getDefaultInstance());
      return;
    }
    population.amend(entity, noted);
    runner.ask(
        entity,
        new Trigger(Trigger.Kind.CALL, inquiry.getCall().getType()),
        inquiry.getCall().getFieldsMap(),
        inquiry.getPlayerOid(),
        outcome -> {
          Entity now = population.running(entity.oid());
          if (now != null) {
            population.amend(now, note(now.dossier, inquiry, outcome));
            replyWhenConfirmed(now, () -> reply.accept(outcome));
          }
        });
  }

  /** Until the controller has the call's note, a failover would run it again, on an older state. */
  private void replyWhenConfirmed(Entity entity, Runnable reply) {
    population.whenConfirmed(entity, reply);
  }

  /** Also drops the notes that no caller can need any more. */
  private Dossier note(Dossier dossier, Inquiry inquiry, CallOutcome outcome) {
    long nowMs = clock.nowMs();
    Dossier.Caller before =
        dossier.getCallersOrDefault(inquiry.getAsker(), Dossier.Caller.getDefaultInstance());
    long oldestOpen = Math.max(before.getOldestOpen(), inquiry.getOldestOpen());
    return dossier.toBuilder()
        .clearCallers()
        .putAllCallers(
            Maps.filterValues(
                dossier.getCallersMap(),
                caller -> nowMs - caller.getLastMs() < 2 * Inquiries.LIFETIME_MS))
        .putCallers(
            inquiry.getAsker(),
            Dossier.Caller.newBuilder()
                .setOldestOpen(oldestOpen)
                .setLastMs(nowMs)
                .putAllOutcomes(Maps.filterKeys(before.getOutcomesMap(), id -> id >= oldestOpen))
                .putOutcomes(inquiry.getId(), outcome)
                .build())
        .build();
  }
}
