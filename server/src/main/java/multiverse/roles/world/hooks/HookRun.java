package multiverse.roles.world.hooks;

import com.google.common.base.Throwables;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import multiverse.cluster.messages.CallOutcome;
import multiverse.game.hooks.Declined;
import multiverse.game.hooks.Hook;
import multiverse.protocol.Datum;
import multiverse.roles.world.entities.OpenRuns;
import multiverse.roles.world.metrics.WorldMetrics;
import multiverse.script.ScriptException;
import multiverse.script.TimeLimit;
import multiverse.script.Traceback;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;

/** One run of a hook, from its start to its answer. It contains a hook that throws or overruns. */
final class HookRun implements OpenRuns.Run {
  /** What holds for all runs on a world manager. */
  record Limits(Clock clock, TimeLimit time, Overruns overruns, WorldMetrics metrics) {}

  /** Decides when a run takes its steps. */
  interface Scheduler {
    /** Throws the hook's fault if too many runs are waiting. */
    void requireRoomToWait(Hook hook);

    void onDue(HookRun run, boolean hasSetProperties);

    void onEnded(HookRun run);
  }

  private static final int MAX_ANSWER_BYTES = 16 * 1024;
  private static final int MAX_REQUESTS = 1000;
  private static final long MAX_RUN_MS = 60_000;

  /** A longer wait is for the database, and the hook is not to blame for that. */
  private static final long MAX_COUNTED_WAIT_MS = RemoteCalls.LIFETIME_MS;

  static final CallOutcome FAILED =
      HookRunner.refusal("The world's script failed, and the server's log says why");

  private final Limits limits;
  private final Scheduler scheduler;
  private final HookContext hookContext;
  private final Hook hook;
  private final @Nullable Consumer<CallOutcome> onAnswer;
  private Supplier<Hook.Step> next;
  private Hook.@Nullable Waiting waiting;

  /** Set once the hook's own code has ended. */
  private @Nullable CallOutcome outcome;

  private long yieldedMs;
  private long waitedMs;
  private int requests;
  private boolean ended;

  HookRun(
      Limits limits,
      Scheduler scheduler,
      HookContext hookContext,
      Hook hook,
      Map<String, Datum> data,
      @Nullable Consumer<CallOutcome> onAnswer) {
    this.limits = limits;
    this.scheduler = scheduler;
    this.hookContext = hookContext;
    this.hook = hook;
    this.onAnswer = onAnswer;
    next =
        () -> {
          limits.metrics.hookRuns.increment();

          return hook.start(hookContext, data);
        };
  }

  @Override
  public void step() {
    if (outcome != null) {
      answer(outcome);
      return;
    }
    CallOutcome result = runCode();
    hookContext.endStep();
    if (result != null) {
      finish(result);
    } else {
      CompletableFuture<?> request = Objects.requireNonNull(waiting).request();
      hookContext.untrack(request);
      whenDone(request);
    }
  }

  @Override
  public void abandon(boolean isFault) {
    if (isFault && outcome == null) {
      record(
          hook.fault(
              "stopped: its entity waited %d s for it, and has left the world"
                  .formatted(OpenRuns.MAX_WAIT_MS / 1000)));
    }
    hookContext.close();
    closeCode();
    end();
  }

  /** Null if the hook has yielded a request. */
  private @Nullable CallOutcome runCode() {
    // One that has begun is never skipped, since it may have taken something already.
    if (requests == 0 && !limits.overruns.allows(hook, hookContext.playerOid())) {
      limits.metrics.skippedHooks.increment();
      return FAILED;
    }
    waiting = null;
    try {
      Hook.Step step = limits.time.run(next);
      if (step instanceof Hook.Waiting paused) {
        waiting = paused;
        next = paused.next();
        requireRoomToWait();
        return null;
      }
      limits.overruns.noteSuccess(hook);
      return outcomeOf((Hook.Done) step);
    } catch (Declined declined) {
      limits.overruns.noteSuccess(hook);
      if (onAnswer == null) {
        record(hook.fault("Declined: " + declined));
      }
      return HookRunner.refusal(declined.toString()).toBuilder().setDeclined(true).build();
    } catch (ScriptException fault) {
      record(fault);
      if (fault.isOverrun()) {
        limits.overruns.noteOverrun(hook, hookContext.playerOid());
      }
      closeCode();
      return FAILED;
    }
  }

  private void requireRoomToWait() {
    long nowMs = limits.clock.nowMs();
    if (requests > 0) {
      waitedMs += Math.min(nowMs - yieldedMs, MAX_COUNTED_WAIT_MS);
    }
    yieldedMs = nowMs;
    if (++requests > MAX_REQUESTS || waitedMs > MAX_RUN_MS) {
      throw hook.fault(
          "stopped: a hook may yield %d times, within %d s"
              .formatted(MAX_REQUESTS, MAX_RUN_MS / 1000));
    }
    scheduler.requireRoomToWait(hook);
  }

  private CallOutcome outcomeOf(Hook.Done done) {
    if (done.answer().getSerializedSize() > MAX_ANSWER_BYTES) {
      throw hook.fault("an answer may take at most " + MAX_ANSWER_BYTES + " bytes");
    }
    return CallOutcome.newBuilder().setAnswer(done.answer()).build();
  }

  /** Left to the garbage collector, its finally clauses would run on another thread, unwatched. */
  private void closeCode() {
    Hook.Waiting paused = waiting;
    waiting = null;
    if (paused != null) {
      try {
        limits.time.run(
            () -> {
              paused.abandon().run();
              return true;
            });
      } catch (Declined expected) {
        // It has tried to change an entity that is no longer its own.
      } catch (ScriptException fault) {
        record(fault);
      }
    }
  }

  /**
   * An answer waits for the hook's spawns, its ledger changes, and the properties set with those.
   */
  private void finish(CallOutcome result) {
    hookContext.forEachTracked(this::reportIfItFails);
    CompletableFuture<?> stored =
        onAnswer == null
            ? hookContext.whenStored()
            : CompletableFuture.allOf(hookContext.whenStored(), hookContext.whenSpawned());
    if (stored.isDone()) {
      answer(result);
      return;
    }
    outcome = result;
    whenDone(
        stored.exceptionally(
            refused -> {
              outcome = HookRunner.refusal("The change was not stored");
              return null;
            }));
  }

  private void whenDone(CompletableFuture<?> request) {
    boolean setsProperties = hookContext.takeSetsProperties();
    var unused =
        request.whenComplete(
            (result, failure) -> {
              if (!ended) {
                scheduler.onDue(this, setsProperties);
              }
            });
  }

  private void reportIfItFails(CompletableFuture<?> request, Traceback madeAt) {
    var unused =
        request.whenComplete(
            (result, failure) -> {
              String reason = failure == null ? "" : Throwables.getRootCause(failure).toString();
              // A hook that it called has been blamed for its own fault already.
              if (failure != null && !reason.equals(FAILED.getRefusal())) {
                record(madeAt.fault("a request that was not yielded failed: " + reason));
              }
            });
  }

  private void answer(CallOutcome result) {
    if (onAnswer != null) {
      onAnswer.accept(result);
    }
    end();
  }

  private void end() {
    ended = true;
    scheduler.onEnded(this);
  }

  private void record(ScriptException fault) {
    limits.metrics.scriptFaults.record(hook.name(), hookContext.entity().appearance, fault);
  }
}
