package multiverse.world;

import com.google.common.base.Ascii;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import multiverse.messages.CallOutcome;
import multiverse.places.Places;
import multiverse.protocol.Datum;
import multiverse.rules.Declined;
import multiverse.rules.Hook;
import multiverse.rules.Trigger;
import multiverse.runtime.RoleContext;
import multiverse.runtime.RoleSettings;
import multiverse.script.ScriptException;
import multiverse.script.TimeLimit;
import multiverse.time.TokenBucket;
import org.jspecify.annotations.Nullable;

/**
 * Runs hooks step by step, and contains those that throw or overrun. An entity is not handed off
 * while one of its hooks waits, so that the hook finds it here afterwards.
 */
final class HookRunner {
  private static final int MAX_ANSWER_BYTES = 16 * 1024;
  private static final int MAX_REQUESTS_PER_RUN = 1000;
  private static final long MAX_RUN_MS = 60_000;
  private static final int MAX_WAITING_RUNS = 20_000;

  /** A hook that keeps overrunning is skipped, or it would stall the world once for each entity. */
  private static final double OVERRUN_BURST = 3;

  private static final double OVERRUNS_PER_S = 0.1;

  private static final CallOutcome FAILED =
      refusal("The world's script failed, and the server's log says why");

  private final RoleContext context;
  private final Places places;
  private final Population population;
  private final WorldFigures figures;
  private final Function<Entity, HookSubject> subjects;
  private final Consumer<Entity> afterRun;
  private final TimeLimit limit;
  private final Map<Hook, TokenBucket> overrunsLeft = new HashMap<>();
  private int waitingRuns;
  private boolean closed;

  HookRunner(
      RoleContext context,
      Places places,
      Population population,
      WorldFigures figures,
      Function<Entity, HookSubject> subjects,
      Consumer<Entity> afterRun) {
    this.context = context;
    this.places = places;
    this.population = population;
    this.figures = figures;
    this.subjects = subjects;
    this.afterRun = afterRun;
    limit = new TimeLimit(context.settings().get(RoleSettings.HOOK_TIME_LIMIT_MS));
  }

  static CallOutcome refusal(String reason) {
    return CallOutcome.newBuilder().setRefusal(Ascii.truncate(reason, 4000, "...")).build();
  }

  /** Runs the hooks of an event that wants no answer. */
  void fire(Entity entity, Trigger trigger, Map<String, Datum> data) {
    for (Hook hook : places.world().rules().on(trigger)) {
      new Run(entity, hook, null).start(data);
    }
  }

  /** Runs the one hook of a command, message or call. The answer comes once, come what may. */
  void ask(
      Entity entity, Trigger trigger, Map<String, Datum> data, Consumer<CallOutcome> onAnswer) {
    List<Hook> hooks = places.world().rules().on(trigger);
    if (hooks.isEmpty()) {
      String kind = trigger.kind().name().toLowerCase(Locale.ROOT);
      onAnswer.accept(
          refusal("The world has no hook for the " + kind + " \"" + trigger.name() + "\""));
    } else if (entity.dossier.getDespawned()) {
      onAnswer.accept(refusal(entity.appearance.getName() + " has left the world"));
    } else {
      new Run(entity, hooks.get(0), onAnswer).start(data);
    }
  }

  void onReload() {
    overrunsLeft.clear();
    figures.scriptFaults.onReload();
  }

  boolean isClosed() {
    return closed;
  }

  /** Hooks that are waiting go no further. */
  void close() {
    closed = true;
  }

  private final class Run {
    private final Entity entity;
    private final Hook hook;
    private final @Nullable Consumer<CallOutcome> onAnswer;
    private final HookSubject subject;
    private final long startMs = context.clock().nowMs();
    private int requests;

    Run(Entity entity, Hook hook, @Nullable Consumer<CallOutcome> onAnswer) {
      this.entity = entity;
      this.hook = hook;
      this.onAnswer = onAnswer;
      subject = subjects.apply(entity);
    }

    void start(Map<String, Datum> data) {
      figures.hookRuns.increment();
      step(() -> hook.start(subject, data));
    }

    private void step(Supplier<Hook.Step> work) {
      TokenBucket allowance = overrunsLeft.get(hook);
      if (allowance != null && allowance.available(context.clock().nowMs()) < 1) {
        figures.skippedHooks.increment();
        finish(FAILED);
        return;
      }
      CallOutcome outcome;
      try {
        Hook.Step step = limit.run(work);
        outcome = step instanceof Hook.Waiting waiting ? await(waiting) : answer((Hook.Done) step);
      } catch (Declined declined) {
        outcome = refusal(declined.toString());
        if (onAnswer == null) {
          figures.scriptFaults.record(hook.name(), hook.fault("Declined: " + declined));
        }
      } catch (ScriptException fault) {
        outcome = FAILED;
        figures.scriptFaults.record(hook.name(), fault);
        if (fault.isOverrun()) {
          overrunsLeft
              .computeIfAbsent(
                  hook,
                  unused -> new TokenBucket(OVERRUNS_PER_S, OVERRUN_BURST, context.clock().nowMs()))
              .take(1);
        }
      }
      subject.endStep();
      if (outcome != null) {
        finish(outcome);
      }
    }

    private @Nullable CallOutcome await(Hook.Waiting waiting) {
      if (++requests > MAX_REQUESTS_PER_RUN || context.clock().nowMs() - startMs > MAX_RUN_MS) {
        throw hook.fault(
            "stopped: a hook may yield "
                + MAX_REQUESTS_PER_RUN
                + " times, within "
                + MAX_RUN_MS / 1000
                + " s");
      }
      if (waitingRuns >= MAX_WAITING_RUNS) {
        throw hook.fault("stopped: " + MAX_WAITING_RUNS + " hooks are waiting already");
      }
      waitingRuns++;
      entity.waitingHooks++;
      var unused =
          waiting
              .request()
              .whenComplete((result, failure) -> context.loop().execute(() -> resume(waiting)));
      return null;
    }

    private void resume(Hook.Waiting waiting) {
      waitingRuns--;
      entity.waitingHooks--;
      if (!closed) {
        step(waiting.next());
      }
    }

    private CallOutcome answer(Hook.Done done) {
      if (done.answer().getSerializedSize() > MAX_ANSWER_BYTES) {
        throw hook.fault("an answer may take at most " + MAX_ANSWER_BYTES + " bytes");
      }
      return CallOutcome.newBuilder().setAnswer(done.answer()).build();
    }

    private void finish(CallOutcome outcome) {
      if (onAnswer != null) {
        onAnswer.accept(outcome);
      }
      if (population.isAbroad(entity)) {
        // Not at once, since other hooks may be due for the same event.
        context
            .loop()
            .execute(
                () -> {
                  if (!closed) {
                    afterRun.accept(entity);
                  }
                });
      }
    }
  }
}
