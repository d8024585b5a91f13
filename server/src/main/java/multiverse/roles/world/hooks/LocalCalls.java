package multiverse.roles.world.hooks;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import multiverse.cluster.messages.CallOutcome;
import multiverse.game.hooks.Declined;
import multiverse.game.hooks.Trigger;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.roles.world.entities.OpenRuns;
import org.jspecify.annotations.Nullable;

/**
 * Runs calls between entities of one world manager. The caller dies with the hook that it calls, so
 * nothing is ever repeated, and no call needs a note in the script state.
 */
public final class LocalCalls {
  /** Hooks that call each other without end must leave the loop time for its timers. */
  private static final long PAUSE_MS = 1;

  private final class Call {
    final Extension message;
    final long playerOid;
    final long deadlineMs = context.clock().nowMs() + RemoteCalls.LIFETIME_MS;
    final CompletableFuture<Datum> answer = new CompletableFuture<>();

    /** Those of the entity, once its hook has been started. */
    @Nullable OpenRuns runs;

    Call(Extension message, long playerOid) {
      this.message = message;
      this.playerOid = playerOid;
    }

    void end(CallOutcome outcome) {
      open.remove(this);
      if (outcome.hasAnswer()) {
        answer.complete(outcome.getAnswer());
      } else {
        answer.completeExceptionally(new Declined(outcome.getRefusal()));
      }
    }
  }

  private final RoleContext context;
  private final EntityRegistry registry;
  private final Supplier<HookRunner> runner;
  private final RemoteCalls remote;
  private final Set<Call> open = new LinkedHashSet<>();
  private final List<Call> unstarted = new ArrayList<>();

  LocalCalls(
      RoleContext context,
      EntityRegistry registry,
      Supplier<HookRunner> runner,
      RemoteCalls remote) {
    this.context = context;
    this.registry = registry;
    this.runner = runner;
    this.remote = remote;
  }

  /** The call goes over the bus unless its subject is running here. It fails with Declined. */
  public CompletableFuture<Datum> call(Extension message, long playerOid) {
    if (subjectOf(message) == null) {
      return remote.call(message, playerOid);
    }
    RemoteCalls.requireRoom(open.size());
    if (unstarted.isEmpty()) {
      context.loop().schedule(PAUSE_MS, this::startAll);
    }
    Call call = new Call(message, playerOid);
    open.add(call);
    unstarted.add(call);
    return call.answer;
  }

  int openCount() {
    return open.size();
  }

  /** Ends the calls that are overdue, or whose entities have left without an answer. */
  void sweep() {
    for (Call call : List.copyOf(open)) {
      Entity entity = registry.get(call.message.getSubject());
      if (context.clock().nowMs() > call.deadlineMs) {
        call.end(HookRunner.refusal(RemoteCalls.NO_ANSWER));
      } else if (call.runs != null && (entity == null || entity.runs != call.runs)) {
        call.end(HookRunner.refusal(RemoteCalls.NO_ENTITY + call.message.getSubject()));
      }
    }
  }

  private void startAll() {
    List<Call> calls = List.copyOf(unstarted);
    unstarted.clear();
    calls.forEach(this::start);
  }

  private void start(Call call) {
    Entity entity = subjectOf(call.message);
    if (entity == null) {
      open.remove(call);
      var unused =
          CompletableFuture.completedFuture(call)
              .thenCompose(same -> remote.call(call.message, call.playerOid))
              .handle(
                  (answer, failure) ->
                      failure == null
                          ? call.answer.complete(answer)
                          : call.answer.completeExceptionally(failure));
      return;
    }
    call.runs = entity.runs;
    runner
        .get()
        .ask(
            entity,
            new Trigger(Trigger.Kind.CALL, call.message.getType()),
            call.message.getFieldsMap(),
            call.playerOid,
            outcome -> {
              Entity now = registry.running(entity.oid());
              if (now != null) {
                // The caller may tell its client, so a failover must not undo what the hook did.
                registry.whenConfirmed(now, () -> call.end(outcome));
              }
            });
  }

  private @Nullable Entity subjectOf(Extension call) {
    Entity entity = registry.running(call.getSubject());
    return entity != null && entity.ready ? entity : null;
  }
}
