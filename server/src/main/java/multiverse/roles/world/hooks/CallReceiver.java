package multiverse.roles.world.hooks;

import com.google.common.collect.Maps;
import java.util.function.Consumer;
import java.util.function.Supplier;
import multiverse.cluster.messages.CallOutcome;
import multiverse.cluster.messages.RemoteRequest;
import multiverse.cluster.messages.ScriptState;
import multiverse.game.hooks.Trigger;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Runs each call on an entity at most once, by noting it in the script state that travels with it.
 */
final class CallReceiver {
  /** Beyond this the entity takes no new call until its callers have heard their answers. */
  private static final int MAX_NOTED_BYTES = 64 * 1024;

  private static final CallOutcome INTERRUPTED =
      HookRunner.refusal("A world manager failed while the call was running");

  private final Clock clock;
  private final EntityRegistry registry;
  private final Supplier<HookRunner> runner;

  CallReceiver(Clock clock, EntityRegistry registry, Supplier<HookRunner> runner) {
    this.clock = clock;
    this.registry = registry;
    this.runner = runner;
  }

  /** An outcome without a body makes the caller ask again. Null means that the entity is absent. */
  void take(RemoteRequest call, Consumer<@Nullable CallOutcome> reply) {
    Entity entity = registry.get(call.getCall().getSubject());
    if (entity == null) {
      reply.accept(null);
    } else if (entity.control.frozen || !entity.ready) {
      reply.accept(CallOutcome.getDefaultInstance());
    } else {
      run(entity, call, reply);
    }
  }

  private void run(
      Entity entity, RemoteRequest remoteRequest, Consumer<@Nullable CallOutcome> reply) {
    ScriptState.Caller caller =
        entity
            .script
            .state()
            .getCallersOrDefault(remoteRequest.getAsker(), ScriptState.Caller.getDefaultInstance());
    CallOutcome earlier = caller.getOutcomesMap().get(remoteRequest.getId());
    if (earlier != null) {
      if (earlier.getBodyCase() != CallOutcome.BodyCase.BODY_NOT_SET) {
        replyWhenConfirmed(entity, () -> reply.accept(earlier));
      } else {
        reply.accept(entity.runs.all.isEmpty() ? INTERRUPTED : earlier);
      }
      return;
    }
    if (remoteRequest.getId() < caller.getOldestOpen()) {
      return;
    }
    ScriptState noted =
        note(entity.script.state(), remoteRequest, CallOutcome.getDefaultInstance());
    if (noted.getCallersMap().values().stream()
            .mapToInt(ScriptState.Caller::getSerializedSize)
            .sum()
        > MAX_NOTED_BYTES) {
      reply.accept(CallOutcome.getDefaultInstance());
      return;
    }
    registry.amend(entity, noted);
    runner
        .get()
        .ask(
            entity,
            new Trigger(Trigger.Kind.CALL, remoteRequest.getCall().getType()),
            remoteRequest.getCall().getFieldsMap(),
            remoteRequest.getPlayerOid(),
            outcome -> {
              Entity now = registry.running(entity.oid());
              if (now != null) {
                registry.amend(now, note(now.script.state(), remoteRequest, outcome));
                replyWhenConfirmed(now, () -> reply.accept(outcome));
              }
            });
  }

  /** Until the controller has the call's note, a failover would run it again, on an older state. */
  private void replyWhenConfirmed(Entity entity, Runnable reply) {
    registry.whenConfirmed(entity, reply);
  }

  /** Also drops the notes that no caller can need any more. */
  private ScriptState note(
      ScriptState scriptState, RemoteRequest remoteRequest, CallOutcome outcome) {
    long nowMs = clock.nowMs();
    ScriptState.Caller before =
        scriptState.getCallersOrDefault(
            remoteRequest.getAsker(), ScriptState.Caller.getDefaultInstance());
    long oldestOpen = Math.max(before.getOldestOpen(), remoteRequest.getOldestOpen());
    return scriptState.toBuilder()
        .clearCallers()
        .putAllCallers(
            Maps.filterValues(
                scriptState.getCallersMap(),
                caller -> nowMs - caller.getLastMs() < 2 * RemoteCalls.LIFETIME_MS))
        .putCallers(
            remoteRequest.getAsker(),
            ScriptState.Caller.newBuilder()
                .setOldestOpen(oldestOpen)
                .setLastMs(nowMs)
                .putAllOutcomes(Maps.filterKeys(before.getOutcomesMap(), id -> id >= oldestOpen))
                .putOutcomes(remoteRequest.getId(), outcome)
                .build())
        .build();
  }
}
